import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/model/input-error.js";
import { decodeRequest } from "../../src/otlp/decode.js";
import { carriedBy, WRITERS, wrapped } from "../support/otlp-values.js";

const FUZZ = { seed: 13, numRuns: Number(process.env.PLANTRACE_FUZZ_RUNS ?? 200) };

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(...'"\\[]{},: \n\u0000a') }),
  fc.constantFrom("arrayValue", "kvlistValue", "values", "key", "intValue", "__proto__", "12"),
);
const { plain } = fc.letrec((tie) => ({
  plain: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      text,
      fc.boolean(),
      fc.integer(),
      fc.integer().map((whole) => whole + 0.25),
      fc.constant(null),
    ),
    fc.array(tie("plain"), { maxLength: 4 }),
    // An entry with neither key nor value is no entry.
    fc.dictionary(text, tie("plain"), { maxKeys: 4 }).filter((map) => map[""] !== null),
  ),
}));
const depthOf = (value) =>
  value && typeof value === "object" ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
const signals = fc.constantFrom("traces", "logs");

describe.each(["json", "protobuf"] as const)("%s", { timeout: 30_000 + 20 * FUZZ.numRuns }, (encoding) => {
  const write = WRITERS[encoding];
  const requestOf = (signal, ...values) =>
    write.request(signal, { records: values.map((value) => write.record(signal, write.value(value))) });
  const nested = fc
    .tuple(fc.integer({ min: 95, max: 104 }), fc.boolean(), plain, plain)
    .map(([levels, isList, core, last]) => [wrapped(levels, (k) => (isList ? [k] : { k }), core), last]);

  test("a value comes through whole: as it is up to 100 levels, and as its JSON beyond", () => {
    const property = fc.property(signals, nested, plain, (signal, ...values) => {
      const { records } = decodeRequest(requestOf(signal, ...values), encoding, signal);
      expect(records.map((record) => JSON.stringify(carriedBy(record)))).toEqual(
        values.map((value) => JSON.stringify(depthOf(value) > 100 ? JSON.stringify(value) : value)),
      );
    });
    fc.assert(property, FUZZ);
  });

  test("damaged bytes give an InputError, or records in proportion to them", () => {
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\[]{},:\n*2\u0012')));
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), byte), { minLength: 1, maxLength: 4 });
    const property = fc.property(signals, nested, edits, (signal, value, changes) => {
      const bytes = requestOf(signal, value);
      for (const [at, changed] of changes) bytes[at % bytes.length] = changed;
      try {
        return JSON.stringify(decodeRequest(bytes, encoding, signal).records).length < 8 * bytes.length;
      } catch (error) {
        if (error instanceof InputError) return true;
        throw error;
      }
    });
    fc.assert(property, FUZZ);
  });
});
