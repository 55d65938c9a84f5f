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
export const request = (spans: object[]): string => JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
