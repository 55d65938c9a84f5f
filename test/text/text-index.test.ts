import fc from "fast-check";
import { expect, it } from "vitest";
import { TextIndex } from "../../../src/analysis/text/text-index.js";

const holds = (text, value) => new TextIndex([text]).find(value).length > 0;

it.each([
  ["Mail DANA@Acme.Example.", "dana@acme.example"],
  ["see https://www.acme.example/docs", "acme.example"],
  ["the Grand\n    Meridian hotel", "Grand Meridian"],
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
  expect(new TextIndex(["the Grand", "Meridian"]).find("Grand Meridian")).toEqual([]);
});

it("gives the same places before and after it builds its table", () => {
  const word = fc.constantFrom("alpha", "beta", "x@drop.example", "drop.example", "41", "a/b.txt");
  const text = fc.array(word, { maxLength: 20 }).map((words) => words.join(" "));
  const same = (texts, value) => {
    const index = new TextIndex(texts);
    const first = index.find(value, 100);
    for (let search = 0; search < 60; search++) index.find("other");
    expect(index.find(value, 100)).toEqual(first);
    for (const { text: which, start, end } of first) expect(texts[which].slice(start, end)).toBe(value);
  };
  fc.assert(fc.property(fc.array(text, { maxLength: 4 }), word, same), { seed: 7, numRuns: 100 });
});
