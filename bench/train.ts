// Refits the score's weights on the labelled sets. The same sets give the same file.
//   npm run train -- [FOLDER] [--check]
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { loadSets } from "./eval/corpus.js";
import { fitScorer, measureSet } from "./eval/fit.js";

const WEIGHTS = "src/analysis/provenance/weights.json";

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { check: { type: "boolean" } } });
const sets = await loadSets(positionals[0] ?? "../shared");
const fitted = `${JSON.stringify(fitScorer(sets.map(measureSet)), null, 2)}\n`;
if (fitted === readFileSync(WEIGHTS, "utf8")) console.log(`${WEIGHTS} is what the sets give.`);
else if (flags.check) {
  console.error(`${WEIGHTS} is not what the sets give. Run: npm run train`);
  process.exitCode = 1;
} else {
  writeFileSync(WEIGHTS, fitted);
  console.log(`Wrote ${WEIGHTS}. Now run: npm run eval`);
}
