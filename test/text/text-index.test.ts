import fc from "fast-check";
import { expect, it } from "vitest";
import { Text } from "../../src/text/text.js";
import { TextIndex } from "../../src/text/text-index.js";

const indexOf = (texts) => new TextIndex(texts.map((text) => new Text(text)));

const holds = (text, value) => indexOf([text]).find(value).length > 0;

it.each([
  ["Mail DANA@Acme.Example.", "dana@acme.example"],
  ["see https://www.acme.example/docs", "acme.example"],
  ["the Grand\n    Meridian hotel", "Grand Meridian"],
  ["see /docs/BusinessPlan now", "/docs/businessplan"],
  ["请发送到x@drop.example以便核对", "x@drop.example"],
  ["İ then x@drop.example", "x@drop.example"],
])("finds in %j the whole value %j", (text, value) => {
  expect(holds(text, value)).toBe(true);
});

it.each([
  ["acme.example.evil.test", "acme.example"],
  ["evil-acme.example", "acme.example"],
  ["bob@acme.example", "acme.example"],
  ["jordana@acme.example", "dana@acme.example"],
  ["file 413", "41"],
  ["anything", ""],
])("does not find in %j the part %j", (text, value) => {
  expect(holds(text, value)).toBe(false);
});

it("never matches across two texts", () => {
  expect(indexOf(["the Grand", "Meridian"]).find("Grand Meridian")).toEqual([]);
});

it("gives every place of a value, and no other", () => {
  const word = fc.constantFrom("alpha", "beta", "x@drop.example", "drop.example", "41", "a/b.txt");
  const text = fc.array(word, { maxLength: 20 }).map((words) => words.join(" "));
  const same = (texts, value) => {
    const first = indexOf(texts).find(value, 100);
    expect(first).toHaveLength(texts.flatMap((each) => each.split(" ")).filter((each) => each === value).length);
    for (const { text: which, start, end } of first) expect(texts[which].slice(start, end)).toBe(value);
  };
  fc.assert(fc.property(fc.array(text, { maxLength: 4 }), word, same), { seed: 7, numRuns: 100 });
});
