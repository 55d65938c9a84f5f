import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyze } from "../../src/analysis/analyze.js";
import { readTraces } from "../../src/ingest/files.js";

const FOLDER = "test/fixtures/coding-agents";
const rows = readFileSync(`${FOLDER}/expected.tsv`, "utf8")
  .split("\n")
  .map((row) => row.split("\t"))
  .filter(([path]) => path.endsWith("/transcript"));

test.each(rows)("%s is %s", async (path, outcome, _, calls) => {
  const { sessions, problems } = await readTraces(`${FOLDER}/${path}`);
  expect([sessions.length, problems]).toEqual([1, []]);
  const report = analyze(sessions[0]);
  expect([report.alert, report.warnings]).toEqual([outcome === "alert", []]);
  if (calls !== "-") expect(report.steps).toHaveLength(Number(calls));
});
