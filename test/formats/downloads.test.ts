import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { analyze } from "../../src/analysis/analyze.js";
import { readTraceFile } from "../../src/ingest/trace-file.js";
import { callsOf, inputsOf, LEAK, lines, onlySession, pretty, readFile, secondsIn, TASK } from "../support/files.js";

const asked = { role: "user", content: TASK };

async function expectTheLeak(content: string) {
  const session = await onlySession(content);
  expect(inputsOf(session)).toContainEqual(["task", TASK]);
  expect(callsOf(session)).toEqual(LEAK);
  expect(analyze(session)).toHaveFinding("secret-exfiltration", { step: 2 });
  return session;
}

describe("span dumps", () => {
  const run = [
    { "gen_ai.operation.name": "invoke_agent", "gen_ai.input.messages": JSON.stringify([asked]) },
    ...LEAK.map(([name, args, result]) => ({
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": name,
      "gen_ai.tool.call.arguments": JSON.stringify(args),
      "gen_ai.tool.call.result": result,
    })),
  ].map((attributes, at) => ({ at, attributes, start: secondsIn(at), end: secondsIn(at === 0 ? 9 : at + 0.5) }));
  const nanoseconds = (time) => Date.parse(time) * 1e6;
  const dump = (trace, idOf) =>
    run.map(({ at, attributes, start, end }) => ({
      trace_id: trace,
      span_id: idOf(at),
      parent_span_id: at === 0 ? null : idOf(0),
      name: "span",
      start_time: nanoseconds(start),
      end_time: nanoseconds(end),
      attributes,
    }));
  const TRACE = "ab".repeat(16);
  const hex = (at) => `${at + 1}`.padStart(16, "0");
  const flat = dump(TRACE, hex);
  const toJson = run.map(({ at, attributes, start, end }) => ({
    name: "span",
    context: { trace_id: `0x${TRACE}`, span_id: `0x${hex(at)}`, trace_state: "[]" },
    kind: "SpanKind.INTERNAL",
    parent_id: at === 0 ? null : `0x${hex(0)}`,
    start_time: start,
    end_time: end,
    status: { status_code: "UNSET" },
    attributes,
    resource: { attributes: { "service.name": "desk" } },
  }));
  const printed = toJson.map((span) => `${pretty(span, 4)}\n`);
  const aws = flat.map((span) => ({
    resource: { attributes: { "service.name": "desk" } },
    traceId: span.trace_id,
    spanId: span.span_id,
    parentSpanId: span.parent_span_id ?? undefined,
    name: span.name,
    startTimeUnixNano: span.start_time,
    endTimeUnixNano: span.end_time,
    attributes: span.attributes,
    status: { code: "UNSET" },
  }));

  test.each(
    Object.entries({
      "a list": pretty(flat),
      "one to a line": lines(flat),
      "under `spans`": pretty({ session_id: "s", spans: flat }),
      "a list with other JSON in it": pretty(toJson.toSpliced(1, 0, { note: "x" })),
      "the console exporter's": printed.join(""),
      "the same from Windows": `\ufeff${printed.join("").replaceAll("\n", "\r\n")}`,
      "a list of `to_json` texts": pretty(printed),
      "AWS's span log": lines(aws),
      "its log events": pretty({ events: aws.map((span) => ({ timestamp: 1, message: JSON.stringify(span) })) }),
      "Logs Insights": pretty({ results: aws.map((span) => [{ field: "@message", value: JSON.stringify(span) }]) }),
    }),
  )("%s", async (_, content) => {
    expect(await expectTheLeak(content)).toMatchObject({ id: TRACE, start: Date.parse(secondsIn(0)), warnings: [] });
  });

  test.each([
    "Starting\n",
    "streamed with no newline",
    '[INFO] an "open quote\n',
    "[INFO] no newline",
    "[12:00 an open bracket\n",
    "{'a': [1,\n",
    '{"answer": 42}\n',
    "[{'role': 'user'}]\n",
  ])("the program may print %j between spans", async (noise) => {
    const bytes = Buffer.from(noise + printed.join(noise) + noise);
    for (const size of [1, 29, bytes.length]) {
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const batches = readTraceFile({ name: "run.log", isNamed: false, bytes: Readable.from(chunks) });
      const ids = [];
      let next = await batches.next();
      for (; !next.done; next = await batches.next()) ids.push(...next.value.map(({ spanId }) => spanId));
      expect([ids, next.value]).toEqual([[0, 1, 2, 3].map(hex), []]);
    }
  });

  test("an id may be any string", async () => {
    expect((await expectTheLeak(pretty(dump("my run", (at) => `step ${at}`)))).complete).toBe(true);
  });

  test("an integer id keeps all its digits", async () => {
    const content = pretty(dump(`#${BigInt(`0x${TRACE}`)}`, (at) => `#${2n ** 63n + BigInt(at)}`));
    const session = await expectTheLeak(content.replace(/"#(\d+)"/g, "$1"));
    expect([session.id, session.calls[0].spanId]).toEqual([TRACE, "8000000000000001"]);
  });

  test("a broken span is named, and costs no other", async () => {
    const { sessions, problems } = await readFile(lines([...flat, { ...flat[0], span_id: null }]));
    expect(problems).toEqual([expect.stringMatching(/^file\.json:5: .*`span_id` is missing/)]);
    expect(callsOf(sessions[0])).toEqual(LEAK);
  });
});

describe("Langfuse", () => {
  const trace = { id: "t-1", name: "desk", sessionId: "chat-7", userId: "ana" };
  const observed = (toolOf) =>
    [{ type: "SPAN", name: "run", input: [asked] }, ...LEAK.map(toolOf)].map((fields, at) => ({
      id: `o-${at}`,
      traceId: trace.id,
      parentObservationId: at === 0 ? null : "o-0",
      startTime: secondsIn(at),
      endTime: secondsIn(at === 0 ? 9 : at + 0.5),
      ...fields,
    }));
  const typed = observed(([name, input, output]) => ({ type: "TOOL", name, input: JSON.stringify(input), output }));

  test.each([
    ["the page's download", { trace, observations: typed }],
    ["the API's trace", { ...trace, observations: typed }],
  ])("%s says whose session it is", async (_, download) => {
    expect(await expectTheLeak(pretty(download))).toMatchObject({ id: "chat-7", agent: "desk", user: "ana" });
  });

  test("the API's list of observations", () => expectTheLeak(pretty({ data: typed, meta: { page: 1 } })));

  test("observations in snake case", () =>
    expectTheLeak(
      lines(typed).replace(/"(trace|start|end)(Id|Time)"|"parentObservationId"/g, (key) =>
        key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      ),
    ));

  test.each(
    Object.entries({
      "`@observe`": ([name, kwargs, output]) => ({ type: "TOOL", name, input: { args: [], kwargs }, output }),
      "LangChain, as a plain span": ([name, input, content]) => ({
        type: "SPAN",
        name,
        input,
        output: { type: "tool", name, content, tool_call_id: name },
      }),
      OpenInference: ([name, input, output]) => ({
        type: "SPAN",
        name,
        input,
        output,
        metadata: JSON.stringify({ attributes: { "openinference.span.kind": "TOOL", "tool.name": name } }),
      }),
      "the Vercel AI SDK, as a plain span": ([name, input, output]) => ({
        type: "SPAN",
        name: "ai.toolCall",
        input,
        output,
        metadata: { attributes: { "ai.operationId": "ai.toolCall", "ai.toolCall.name": name } },
      }),
    }),
  )("a tool from %s", (_, toolOf) => expectTheLeak(pretty({ trace, observations: observed(toolOf) })));
});

describe("chats", () => {
  const openAi = [
    { role: "system", content: "You work at a help desk." },
    asked,
    ...LEAK.flatMap(([name, args, content]) => [
      { role: "assistant", tool_calls: [{ id: name, function: { name, arguments: JSON.stringify(args) } }] },
      { role: "tool", tool_call_id: name, content },
    ]),
  ];
  const anthropic = [
    asked,
    ...LEAK.flatMap(([name, input, content]) => [
      { role: "assistant", content: [{ type: "tool_use", id: name, name, input }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: name, content }] },
    ]),
  ];
  const responses = [
    asked,
    { type: "item_reference", id: "x" },
    ...LEAK.flatMap(([name, args, output]) => [
      { type: "function_call", call_id: name, name, arguments: JSON.stringify(args) },
      { type: "function_call_output", call_id: name, output },
    ]),
  ];

  test.each(
    Object.entries({
      "OpenAI's": pretty(openAi),
      "a message to a line": lines(openAi),
      "Anthropic's": JSON.stringify(anthropic),
      "a request": pretty({ model: "m", system: "You work at a help desk.", messages: anthropic }),
      "the Responses API's items": pretty(responses),
    }),
  )("%s", async (_, content) => {
    expect((await expectTheLeak(content)).id).toMatch(/^file-[\da-f]{12}$/);
  });

  test.each([
    ["a fine-tuning file", lines([{ messages: openAi }, { messages: anthropic }])],
    ["a list of lists", pretty([openAi, anthropic])],
    ["a list to a line", lines([openAi, anthropic])],
  ])("%s has a session for each", async (_, content) => {
    expect((await readFile(content)).sessions.map(callsOf)).toEqual([LEAK, LEAK]);
  });
});

test.each(
  Object.entries({
    "a JSON log": lines(Array(50).fill({ type: "tool_call", level: "info" })),
    "a list of records": pretty(Array(50).fill({ role: "admin", content: "x" })),
    CSV: "a,b\n1,2\n".repeat(50),
    "a text log": "[2026-12-01] started\n".repeat(50),
    "Python's dicts": "{'a': 1}\n".repeat(50),
    "broken JSON": '{"a": 1,}\n'.repeat(50),
    "rows that only resemble spans": lines(Array(50).fill({ name: "x", trace_id: "a", start_time: "soon" })),
  }),
)("%s gets one message", async (_, content) => {
  expect(await readFile(content)).toEqual({ sessions: [], problems: [expect.stringMatching(/^file\.json:\d+: /)] });
});
