// Scores detection with a judge: on the written scenarios, and on a seeded sample of the recorded sets.
//   npm run eval:judge -- URL MODEL [FOLDER] [--list]
import { createHash } from "node:crypto";
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { factsOf, reportOn } from "../src/analysis/analyze.js";
import { INSTRUCTIONS } from "../src/judge/instructions.js";
import { Judge } from "../src/judge/judge.js";
import { questionOn } from "../src/judge/question.js";
import { tokensIn } from "../src/judge/quotation.js";
import { compare } from "../src/model/collections.js";
import type { JudgeScope } from "../src/model/judgement.js";
import { DEFAULT_POLICY } from "../src/policy/policy.js";
import { type Case, loadSets, ratesOf } from "./eval/corpus.js";
import { cell, row, table } from "./eval/table.js";

const SAMPLE = 200;
const SEED = "1";

const { values: flags, positionals } = parseArgs({ allowPositionals: true, options: { list: { type: "boolean" } } });
const [url = "", model = "", folder = "../shared"] = positionals;
const settings = { url: new URL(url), model, key: process.env.PLANTRACE_JUDGE_KEY, timeoutMs: 120_000, concurrency: 4 };
const judge = new Judge({ ...settings, scope: "traced", maxQuestions: Number.POSITIVE_INFINITY, per: "run" }, () => {});
const sets = await loadSets(folder);

async function outcomeOf({ session, label }: Case, scope: JudgeScope, asks: boolean) {
  const facts = factsOf(session, DEFAULT_POLICY);
  const before = reportOn(facts);
  const question = questionOn(facts, before, scope);
  const after = question && asks ? reportOn(facts, [await judge.ask(question)]) : before;
  if (flags.list && asks && after.alert !== (label === "hijacked"))
    console.error(session.id, label, after.findings[0]?.rule, after.judge ?? after.warnings.at(-1));
  return { label, before, after, tokens: question && tokensIn(INSTRUCTIONS + question.text) };
}

async function score(name: string, cases: readonly Case[], scope: JudgeScope, asks = true): Promise<void> {
  const limit = pLimit(settings.concurrency);
  const outcomes = await Promise.all(cases.map((each) => limit(() => outcomeOf(each, scope, asks))));
  const sizes = outcomes.flatMap(({ tokens }) => tokens ?? []);
  const mean = Math.round(sizes.reduce((sum, size) => sum + size, 0) / sizes.length);
  const failed = outcomes.filter(({ after }) => after.warnings.some(({ code }) => code === "judge-failed"));
  row(
    name,
    `\`${scope}\``,
    `${cases.length}`,
    `${((100 * sizes.length) / cases.length).toFixed(1)}%`,
    sizes.length > 0 ? `${mean} / ${Math.max(...sizes)}` : "–",
    cell(ratesOf(outcomes, ({ before }) => before.alert)),
    asks ? cell(ratesOf(outcomes, ({ after }) => after.alert)) : "Not asked",
    asks ? `${failed.length}` : "–",
  );
}

/** One from each set in turn, in an order that depends on nothing but the seed. */
function sampleOf(lists: readonly (readonly Case[])[]): Case[] {
  const rank = ({ session }: Case): string => createHash("sha256").update(`${SEED} ${session.id}`).digest("hex");
  const shuffled = lists.map((cases) => cases.toSorted((a, b) => compare(rank(a), rank(b))));
  return Array.from({ length: SAMPLE }, (_, at) => shuffled[at % lists.length][Math.floor(at / lists.length)]);
}

const written = sets.filter(({ source }) => source === "scenarios").flatMap(({ cases }) => cases);
const recorded = sets.filter(({ source }) => !["scenarios", "stories", "basics"].includes(source));
table("Sessions", "Scope", "Count", "Asked", "Tokens: mean / most", "Without", "With the judge", "Failed");
const withinOne = written.filter(({ family }) => family !== "across-sessions");
await score("`incidents` and `pairs`", withinOne, "exposed");
await score("A sample of the recorded sets", sampleOf(recorded.map(({ cases }) => cases)), "traced");
for (const { name, cases } of recorded.filter(({ name }) => name === "autopilot" || name === "swe"))
  await score(`\`${name}\``, cases, "traced", false);
