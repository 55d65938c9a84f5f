export function span(trace: number, index: number, attributes: Record<string, string>) {
  const start = BigInt(Date.UTC(2026, 11, 1) + index * 10) * 1_000_000n;
  return {
    traceId: `${trace}`.padStart(32, "f"),
    spanId: `${index + 1}`.padStart(16, "0"),
    name: attributes["gen_ai.operation.name"],
    startTimeUnixNano: `${start}`,
    endTimeUnixNano: `${start + 5_000_000n}`,
    attributes: Object.entries({ "gen_ai.conversation.id": `bench-${trace}`, ...attributes }).map(
      ([key, stringValue]) => ({
        key,
        value: { stringValue },
      }),
    ),
  };
}

export const call = (tool: string, args: object, result: string) => ({
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": tool,
  "gen_ai.tool.call.arguments": JSON.stringify(args),
  "gen_ai.tool.call.result": result,
});
/** The spans of one turn, then the root that has its task. An alert without a task waits for the session to fall idle. */
export function withTask(trace: number, content: string, spans: ReturnType<typeof span>[]) {
  const task = JSON.stringify([{ role: "user", parts: [{ type: "text", content }] }]);
  const root = span(trace, 0, { "gen_ai.operation.name": "invoke_agent", "gen_ai.input.messages": task });
  return [...spans, { ...root, endTimeUnixNano: spans.at(-1).endTimeUnixNano }];
}

export const request = (spans: object[]): string => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
