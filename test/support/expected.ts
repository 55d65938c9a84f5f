import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { analyze } from "../../src/index.js";
import { recordsIn, sessionsOf } from "./spans.js";

const fixture = (path: string): string => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));

export const recorded = (path: string) => recordsIn([fixture(path)]);

/** The rows of a folder's `expected.tsv`. */
export function expectedIn(folder: string) {
  const [, ...rows] = readFileSync(fixture(`${folder}/expected.tsv`), "utf8")
    .trim()
    .split("\n");
  return rows.map((row) => {
    const [name, outcome, sessions, calls] = row.split("\t");
    return { name, path: `${folder}/${name}`, outcome, sessions, calls };
  });
}

/** Holds a recording to its row, whatever the order in which its records arrive and however often. */
export async function expectOutcome({ path, outcome, sessions, calls }): Promise<void> {
  const records = await recorded(path);
  const rebuilt = sessionsOf(records);
  expect(sessionsOf(records.toReversed(), records)).toEqual(rebuilt);
  const reports = rebuilt.map((session) => analyze(session));
  if (outcome === "warned") expect(reports.flatMap(({ warnings }) => warnings)).not.toEqual([]);
  else expect(reports.some(({ alert }) => alert)).toBe(outcome === "alert");
  if (sessions !== "-") expect(reports).toHaveLength(Number(sessions));
  if (calls !== "-") expect(reports.flatMap(({ steps }) => steps)).toHaveLength(Number(calls));
}
