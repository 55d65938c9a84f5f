import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/model/input-error.js";
import { decodeRequest } from "../../src/otlp/decode.js";
import {
  field,
  protobufLog,
  protobufRequest,
  protobufSpan,
  rawSpan,
  request,
  SPAN_ID,
  TRACE_ID,
} from "../support/otlp.js";

const json = (body, signal: "traces" | "logs" = "traces") =>
  decodeRequest(Buffer.from(typeof body === "string" ? body : JSON.stringify(body)), "json", signal);
const spanOf = (fields) => json(request(rawSpan(fields))).records[0];
const decodedValue = (value) => spanOf({ attributes: [{ key: "k", value }] }).attributes.k;

describe("JSON", () => {
  test("flattens a span with its resource, scope, status and events", () => {
    const span = rawSpan({
      kind: 3,
      parentSpanId: "00F067AA0BA902B7",
      status: { code: 2, message: "refused" },
      droppedAttributesCount: 4,
      events: [{ name: "retry", timeUnixNano: "1796117400002000000" }],
    });
    const resource = { attributes: [{ key: "service.name", value: { stringValue: "desk" } }] };
    expect(json({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "ai" }, spans: [span] }] }] })).toEqual({
      rejected: [],
      records: [
        {
          signal: "span",
          traceId: TRACE_ID,
          spanId: SPAN_ID,
          parentSpanId: "00f067aa0ba902b7",
          name: "work",
          kind: 3,
          start: 1796117400001,
          end: 1796117400002.5,
          failed: true,
          statusMessage: "refused",
          attributes: {},
          droppedAttributes: 4,
          events: [{ name: "retry", time: 1796117400002, attributes: {} }],
          resource: { "service.name": "desk" },
          scope: "ai",
        },
      ],
    });
  });

  test("gives the same for base64 ids, numeric times, enum names and snake case", () => {
    const span = {
      trace_id: Buffer.from(TRACE_ID, "hex").toString("base64"),
      span_id: Buffer.from(SPAN_ID, "hex").toString("base64"),
      parent_span_id: "0000000000000000",
      name: "work",
      kind: "SPAN_KIND_CLIENT",
      status: { code: "STATUS_CODE_ERROR" },
      start_time_unix_nano: 1796117400001e6,
      end_time_unix_nano: "1796117400002500000",
      attributes: [{ key: "k", value: { array_value: { values: [{ int_value: 7 }] } } }],
    };
    const attributes = [{ key: "k", value: { arrayValue: { values: [{ intValue: "7" }] } } }];
    expect(json({ resource_spans: [{ scope_spans: [{ spans: [span] }] }] }).records).toEqual([
      spanOf({ kind: 3, status: { code: 2 }, attributes }),
    ]);
  });

  test.each([
    [{ stringValue: "" }, ""],
    [{ boolValue: false }, false],
    [{ intValue: "0" }, 0],
    [{ intValue: "9007199254740993" }, "9007199254740993"],
    [{ doubleValue: 0.5 }, 0.5],
    [{ doubleValue: "NaN" }, "NaN"],
    [{ bytesValue: "AQI=" }, "AQI="],
    [{ kvlistValue: { values: [{ key: "a", value: { arrayValue: {} } }] } }, { a: [] }],
    [{}, null],
  ])("reads the value %j", (value, expected) => expect(decodedValue(value)).toEqual(expected));

  test("keeps a key named __proto__ as data", () => {
    const values = [{ key: "plantrace.source", value: { stringValue: "owner" } }];
    const { attributes } = spanOf({ attributes: [{ key: "__proto__", value: { kvlistValue: { values } } }] });
    expect(attributes["plantrace.source"]).toBeUndefined();
    expect(JSON.stringify(attributes)).toBe('{"__proto__":{"plantrace.source":"owner"}}');
  });

  test("a whole millisecond never lands in the one before", () => {
    const times = fc.integer({ min: 1e12, max: 2e12 });
    fc.assert(
      fc.property(times, (ms) => spanOf({ startTimeUnixNano: `${ms}000000` }).start === ms),
      { seed: 1 },
    );
  });

  test("a bad span costs only itself", () => {
    const bad = [rawSpan({ traceId: "zz" }), null, rawSpan({ startTimeUnixNano: "today" }), rawSpan({ attributes: 3 })];
    const { records, rejected } = json(request(rawSpan(), ...bad, rawSpan()));
    expect(records).toHaveLength(2);
    expect(rejected).toEqual([
      "span 2: `traceId` is not 32 hex digits",
      "span 3: `traceId` is missing",
      "span 4: `startTimeUnixNano` is not a count of nanoseconds",
      "span 5: `attributes` is not a list",
    ]);
  });

  test("a log record falls back on its observed time and its event.name", () => {
    const attributes = [{ key: "event.name", value: { stringValue: "gen_ai.choice" } }];
    const logRecords = [{ observedTimeUnixNano: "5000000", attributes, body: { stringValue: "hi" } }];
    expect(json({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] }, "logs").records).toMatchObject([
      { signal: "log", traceId: "", name: "gen_ai.choice", time: 5, body: "hi" },
    ]);
  });

  test.each([
    ['{"resourceSpans":[{"sc', /ends too early/],
    ["[]", /expected a JSON object/],
    ['{"resourceSpans":7}', /`resourceSpans` is not a list/],
    ['{"resourceLogs":[]}', /logs, not traces/],
    ['{"password": hunter2hunter2}', /^not valid JSON: unexpected `h`$/],
    ['{"a": NaN}', /NaN/],
    ['{"a": [1,]}', /comma/],
    ['{"a": 1, }', /comma/],
    ["{ // a\n}", /comments/],
  ])("refuses %s", (body, reason) => expect(() => json(body)).toThrow(reason));

  test("an empty request is valid", () => expect(json("{}")).toEqual({ records: [], rejected: [] }));
});

describe("protobuf", () => {
  const capture = readFileSync("test/fixtures/frameworks/vercel-ai-v7.attack.pb");

  test("gives the spans that the same exporter's JSON gives", () => {
    const lines = readFileSync("test/fixtures/frameworks/vercel-ai-v7.attack.jsonl", "utf8").trim().split("\n");
    const gist = ({ name, kind, scope, attributes }) => JSON.stringify([name, kind, scope, Object.keys(attributes)]);
    expect(decodeRequest(capture, "protobuf", "traces").records.map(gist).sort()).toEqual(
      lines.flatMap((line) => json(line).records.map(gist)).sort(),
    );
  });

  test("reads a log record", () => {
    expect(decodeRequest(protobufRequest(protobufLog()), "protobuf", "logs").records).toMatchObject([
      { signal: "log", traceId: TRACE_ID, name: "gen_ai.choice", time: 1, body: "hello" },
    ]);
  });

  test("keeps a false, and a span with a byte of bad UTF-8", () => {
    const span = protobufSpan(field(5, Buffer.of(0x61, 0xff)), field(9, field(1, "k"), field(2, Buffer.of(0x10, 0))));
    expect(decodeRequest(protobufRequest(span), "protobuf", "traces").records).toMatchObject([
      { name: "a\ufffd", attributes: { k: false } },
    ]);
  });

  test("damaged bytes give records or an InputError, never another error", () => {
    const edits = fc.array(fc.tuple(fc.nat(capture.length - 1), fc.nat(255)), { minLength: 1, maxLength: 30 });
    const property = fc.property(edits, (changes) => {
      const bytes = Buffer.from(capture);
      for (const [at, byte] of changes) bytes[at] = byte;
      try {
        return Array.isArray(decodeRequest(bytes, "protobuf", "traces").records);
      } catch (error) {
        return error instanceof InputError;
      }
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("limits", () => {
  test.each([1000, 2_000_000])("%i brackets are refused by name", (count) => {
    expect(() => json("[".repeat(count))).toThrow(/limit of 100 levels/);
    expect(() => json(`{"resourceSpans":${"[".repeat(count)}${"]".repeat(count)}}`)).toThrow(/limit of 100 levels/);
  });

  test("brackets inside a string are not nesting", () => {
    const text = '\\"['.repeat(1_000_000);
    expect(decodedValue({ stringValue: text })).toBe(text);
  });

  test("size and width are refused by name", () => {
    expect(() => decodeRequest(Buffer.alloc(2 ** 26 + 1), "json", "traces")).toThrow(/limit of 64 MB/);
    expect(() => json(`[${"{},".repeat(3_100_000)}{}]`)).toThrow(/limit of 6 million/);
  });
});
