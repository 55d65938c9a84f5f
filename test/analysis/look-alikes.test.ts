import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { analyze, readTraces } from "../../src/index.js";

const path = (name) => fileURLToPath(new URL(`../fixtures/look-alikes/${name}`, import.meta.url));
const rows = readFileSync(path("expected.tsv"), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((row) => row.split("\t"));
const reportOf = async (file) => analyze((await readTraces(path(file))).sessions[0]);

it.each(rows)("%s is %s", async (file, outcome) => {
  expect(await reportOf(file)).toMatchObject(
    outcome === "allow" ? { verdict: "ALLOW" } : { alert: outcome === "alert" },
  );
});

it("masks no word for following a test's PASS", async () => {
  expect(JSON.stringify(await reportOf("test-output-masks-words.jsonl"))).not.toContain("[secret]");
});
