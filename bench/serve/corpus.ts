const LINES_PER_REQUEST = 50;

/** Lines of OTLP/JSON as requests. Each copy has ids of its own. */
export function requests(lines: string[], copy: number): string[] {
  const mark = copy.toString(16).padStart(2, "0");
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_REQUEST) }, (_, at) => {
    const batch = lines.slice(at * LINES_PER_REQUEST, (at + 1) * LINES_PER_REQUEST);
    return JSON.stringify({ resourceSpans: batch.flatMap((line) => JSON.parse(line).resourceSpans) })
      .replace(/"traceId":"../g, `"traceId":"${mark}`)
      .replace(/"gen_ai\.(conversation|tool\.call)\.id","value":\{"stringValue":"/g, `$&${mark}`);
  });
}
