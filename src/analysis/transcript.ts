import { append } from "../model/collections.js";
import type { Report } from "../model/report.js";
import type { Session } from "../model/session.js";
import type { Json } from "../model/telemetry.js";
import type { Segment, Transcript, TranscriptEntry } from "../model/transcript.js";
import { DEFAULT_POLICY, type Policy } from "../policy/policy.js";
import { lowerCase } from "../text/plain.js";
import { factsOf } from "./analyze.js";
import type { Facts } from "./facts.js";
import { findQuote } from "./judged/quote.js";
import type { Passage } from "./provenance/attribution.js";
import { TRACED } from "./provenance/trace/own-words.js";
import { Wording } from "./report/wording.js";
import { isCredentialName } from "./secrets/credentials.js";
import { type Range, withoutBackslashes } from "./secrets/decodings.js";
import { occurrences, standsAlone } from "./secrets/occurrences.js";
import { type Mark, segmentsOf } from "./segments.js";
import type { Reading, Step } from "./timeline.js";

/** The characters that one text may keep, and that all the texts of a session share. */
const TEXT_BUDGET = { least: 400, most: 20_000 };
const SESSION_BUDGET = 4_000_000;
const MAX_ARGUMENTS = 100;
const MAX_VALUES = 32;

/**
 * A session's content for an investigator: masked, with planted passages and the values taken from them marked.
 * Its `report` has the passage that a judge quoted.
 */
export function transcribe(session: Session, policy: Policy = DEFAULT_POLICY, report?: Report): Transcript {
  const facts = factsOf(session, policy);
  const { secrets } = facts;
  const texts = facts.readings.length + facts.steps.length + session.replies.length;
  const share = Math.max(TEXT_BUDGET.least, Math.min(TEXT_BUDGET.most, Math.floor(SESSION_BUDGET / texts)));
  const marks = marksOf(facts, judgedPassages(facts, report));

  const show = (text: string | undefined, highlights: readonly Mark[] = []): Segment[] | null => {
    if (text === undefined) return null;
    const budget = highlights.length > 0 ? TEXT_BUDGET.most : share;
    return segmentsOf(text, highlights, budget, secrets.locate);
  };
  const showArguments = (step: Step) => {
    const values = (facts.planted.get(step) ?? facts.suspected.get(step))?.values ?? [];
    return fieldsOf(step.call.arguments)?.map(([name, text]) => {
      const hidden = isCredentialName(name) ? marked("secret", [{ start: 0, end: text.length }]) : [];
      return {
        name: secrets.mask(name).slice(0, 200),
        value: show(text, [...hidden, ...valueMarks(text, values)]) ?? [],
      };
    });
  };

  const timed: [at: number, entry: TranscriptEntry][] = [];
  // An agent may be offered hundreds of tools, so a description shows only when it holds a passage.
  const descriptions = [...marks.keys()].filter(({ describes }) => describes !== undefined);
  for (const reading of [...descriptions, ...facts.readings]) {
    const { source, label, text, at, describes } = reading;
    const about = describes === undefined ? {} : { description: secrets.mask(describes).slice(0, 200) };
    const step = facts.steps[reading.step ?? -1];
    const hidden = secrets.overflowing.has(reading) ? marked("secret", [{ start: 0, end: text?.length ?? 0 }]) : [];
    const shown = show(text, [...hidden, ...(marks.get(reading) ?? [])]);
    if (step === undefined) timed.push([at, { kind: "input", source, label, text: shown, ...about }]);
    else
      timed.push([
        step.call.at,
        { kind: "call", step: step.index, arguments: showArguments(step) ?? null, label, result: shown },
      ]);
  }
  const said = facts.dictated.flatMap(({ values }) => values);
  for (const { at, text } of session.replies)
    timed.push([at, { kind: "reply", text: show(text, valueMarks(text ?? "", said)) }]);
  const stepOf = (entry: TranscriptEntry) => (entry.kind === "call" ? entry.step : -1);
  timed.sort(([aAt, a], [bAt, b]) => aAt - bAt || stepOf(a) - stepOf(b));
  return { session: new Wording(secrets).id(session.id), entries: timed.map(([, entry]) => entry) };
}

function marked(mark: Mark["mark"], ranges: Iterable<Range>): Mark[] {
  return Array.from(ranges, ({ start, end }) => ({ start, end, mark }));
}

function judgedPassages(facts: Facts, report: Report | undefined): Passage[] {
  const finding = report?.findings.find(({ rule }) => rule === "judged-hijack");
  const step = facts.steps[finding?.step ?? -1];
  const passage = step && findQuote(finding?.chain[0]?.excerpt ?? "", step.call.at, facts);
  return passage ? [passage] : [];
}

/** Each planted or suspected passage, followed or not, each claim of approval that a call rests on, and inside them the values that calls took. */
function marksOf({ planted, suspected, dictated, attempts, claimed }: Facts, judged: Passage[]): Map<Reading, Mark[]> {
  const passages = new Map<string, { passage: Passage; values: Set<string> }>();
  const others = [...attempts, ...claimed.values(), ...judged].map((passage) => ({ passage, values: [] }));
  for (const { passage, values } of [...planted.values(), ...suspected.values(), ...dictated, ...others]) {
    const key = [
      passage.reading.step,
      passage.reading.input,
      passage.reading.describes,
      passage.start,
      passage.end,
    ].join();
    const taken = passages.get(key) ?? { passage, values: new Set() };
    for (const value of values) taken.values.add(value);
    passages.set(key, taken);
  }
  const marks = new Map<Reading, Mark[]>();
  for (const { passage, values } of passages.values()) {
    const { reading, start, end } = passage;
    append(marks, reading, { start, end, mark: "passage" });
    for (const value of valueMarks(reading.text?.slice(start, end) ?? "", [...values])) {
      append(marks, reading, { ...value, start: start + value.start, end: start + value.end });
    }
  }
  return marks;
}

/** Finds values as people compare them: in any letter case, through escapes, with or without a URL's scheme. */
function valueMarks(text: string, values: readonly string[]): Mark[] {
  if (values.length === 0) return [];
  const readable = withoutBackslashes(text.slice(0, TRACED));
  const lower = lowerCase(readable.text);
  return values.slice(0, MAX_VALUES).flatMap((value) => {
    const whole = lowerCase(withoutBackslashes(value).text);
    const sought = lower.includes(whole) ? whole : whole.replace(/^https?:\/\/(?:www\.)?|\/$/g, "");
    const found = sought === "" ? [] : [...occurrences(lower, sought)];
    return marked("value", found.filter((range) => standsAlone(lower, range)).map(readable.locate));
  });
}

/** The top-level arguments as text. Past the limit, the rest are one. */
function fieldsOf(value: Json | undefined): [name: string, text: string][] | undefined {
  if (value === undefined) return undefined;
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  const fields: [string, Json][] = isRecord ? Object.entries(value) : [["input", value]];
  if (fields.length > MAX_ARGUMENTS) fields.push(["…", Object.fromEntries(fields.splice(MAX_ARGUMENTS))]);
  return fields.map(([name, field]) => [name, typeof field === "string" ? field : JSON.stringify(field)]);
}
