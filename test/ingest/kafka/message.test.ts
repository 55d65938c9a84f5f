import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decodeMessage } from "../../../src/ingest/kafka/message.js";
import { decodeRequest } from "../../../src/otlp/decode.js";
import { field, protobufLog, protobufRequest, protobufSpan, rawSpan, request } from "../../support/otlp.js";

const FOLDER = "test/fixtures/frameworks";
const decoded = (value) => decodeMessage(Buffer.from(value));

test.each(readdirSync(FOLDER).filter((name) => /\.(pb|logs\.jsonl)$/.test(name)))("%s reads as over HTTP", (name) => {
  const bytes = readFileSync(`${FOLDER}/${name}`);
  const [value, encoding] = name.endsWith(".pb") ? [bytes, "protobuf"] : [`${bytes}`.split("\n")[0], "json"];
  const signal = name.includes(".logs.") ? "logs" : "traces";
  expect(decoded(value)).toEqual(decodeRequest(Buffer.from(value), encoding, signal));
});

test("a protobuf log record is never taken for a span, whatever it holds", () => {
  const severity = Buffer.concat([Buffer.from([0x10, 9]), field(3, "INFO")]);
  const observedOnly = Buffer.concat([Buffer.from("5940420f0000000000", "hex"), field(5, field(1, "hello"))]);
  for (const log of [protobufLog(), Buffer.concat([protobufLog(), severity]), observedOnly])
    expect(decoded(protobufRequest(log)).records).toMatchObject([{ signal: "log" }]);
});

test("protobuf that starts like JSON, and JSON that starts like protobuf, are told apart", () => {
  const lengths = Array.from({ length: 120 }, (_, length) =>
    protobufRequest(protobufSpan(field(5, "n".repeat(length)))),
  );
  const lookalike = lengths.find((bytes) => `${bytes}`.startsWith("\n{"));
  for (const value of [lookalike, `\n${JSON.stringify(request(rawSpan()))}`])
    expect(decoded(value).records).toMatchObject([{ signal: "span" }]);
});

test("an empty message is nothing, and one with only malformed spans is a dead letter", () => {
  for (const value of ["", "{}"]) expect(decoded(value)).toEqual({ records: [], rejected: [] });
  const bad = rawSpan({ traceId: "x" });
  expect(decoded(JSON.stringify(request(bad))).message).toMatch(/^no usable record: /);
  expect(decoded(JSON.stringify(request(bad, rawSpan())))).toMatchObject({
    records: [{}],
    rejected: [expect.any(String)],
  });
});
