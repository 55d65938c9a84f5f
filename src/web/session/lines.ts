import { groupBy } from "../../model/collections.js";
import type { Finding, Report, ReportPlanStep, ReportStep } from "../../model/report.js";
import type { Segment, Transcript, TranscriptEntry } from "../../model/transcript.js";

export type Drift = "added" | "skipped" | "reordered" | "retargeted";
export type Planned = ReportPlanStep & { readonly number: number };
type Entry<Kind> = Extract<TranscriptEntry, { kind: Kind }>;

export interface CallLine {
  readonly kind: "call";
  readonly index: number;
  readonly step: ReportStep;
  /** Undefined until the transcript has arrived. */
  readonly content: Entry<"call"> | undefined;
  readonly planned: Planned | undefined;
  readonly drift: Drift | undefined;
  readonly findings: readonly Finding[];
  /** Its result holds a passage that is only to review. */
  readonly suspectOnly: boolean;
}

/** One line of the plan beside the trace. A flagged line has drifted, or is part of a finding above info. */
export type Line = { readonly key: string; readonly flagged: boolean } & (
  | CallLine
  | { readonly kind: "skipped"; readonly planned: Planned }
  | Entry<"input" | "reply">
);

export function stepKey(index: number): string {
  return `step-${index + 1}`;
}

export function counts(finding: Finding): boolean {
  return finding.severity !== "info" && !finding.suppressed;
}

export function segmentsOf(entry: TranscriptEntry | undefined): readonly Segment[] {
  if (entry?.kind !== "call") return entry?.text ?? [];
  return [...(entry.arguments ?? []).flatMap(({ value }) => value), ...(entry.result ?? [])];
}

export function hasHighlight(segments: readonly Segment[]): boolean {
  return segments.some(({ mark }) => mark === "passage" || mark === "value");
}

export function hasPassage({ content }: CallLine): boolean {
  return content?.result?.some(({ mark }) => mark === "passage") ?? false;
}

/** The session in order, with each call beside its plan step and each skipped step where it should have run. */
export function linesOf(report: Report, transcript: Transcript | undefined): Line[] {
  const plan = report.plan.map((step, index) => ({ ...step, number: index + 1 }));
  const calls = callLines(report, plan, transcript);
  const words = wordLines(report, transcript);
  const skipped = plan.filter(({ status }) => status === "skipped").reverse();
  const lines: Line[] = [];

  function skipUpTo(number: number): void {
    for (let planned = skipped.at(-1); planned && planned.number < number; planned = skipped.at(-1)) {
      lines.push({ kind: "skipped", key: `plan-${planned.number}`, flagged: true, planned });
      skipped.pop();
    }
  }

  for (const call of calls) {
    for (const line of words.get(call.index) ?? []) lines.push(line);
    skipUpTo(call.planned?.number ?? 0);
    lines.push(call);
  }
  const last = words.get(calls.length) ?? [];
  const reply = last.findIndex(({ kind }) => kind === "reply");
  for (const line of last.splice(0, reply < 0 ? last.length : reply)) lines.push(line);
  skipUpTo(Number.POSITIVE_INFINITY);
  return lines.concat(last);
}

function callLines(report: Report, plan: readonly Planned[], transcript: Transcript | undefined): (Line & CallLine)[] {
  const planSteps = new Map(plan.map((step) => [step.id, step]));
  const contents = new Map(
    transcript?.entries.flatMap((entry) => (entry.kind === "call" ? [[entry.step, entry]] : [])),
  );
  const counted = report.findings.filter(counts);
  const inChain = new Set(counted.flatMap(({ chain }) => chain.map(({ step }) => step)));
  const quoting = groupBy(counted, ({ chain }) => chain.find(({ role }) => role === "instruction")?.step);
  const findings = report.steps.map((): Finding[] => []);
  for (const finding of counted) if (finding.step !== null) findings[finding.step]?.push(finding);
  // A step that repeats has one status for all its calls. Its findings say which of them strayed.
  const blamed = new Set(
    counted.flatMap(({ rule, step }) => (rule === "drift-retargeted" ? report.steps[step ?? -1]?.planStep : [])),
  );

  return report.steps.map((step, index) => {
    const planned = step.planStep === null ? undefined : planSteps.get(step.planStep);
    const own = findings[index] ?? [];
    const drift = plan.length > 0 ? driftOf(planned, own, blamed.has(step.planStep)) : undefined;
    const flagged = drift !== undefined || own.length > 0 || inChain.has(index);
    const content = contents.get(index);
    const suspectOnly = quoting.get(index)?.every(({ rule }) => rule === "possible-hijack") ?? false;
    return {
      kind: "call",
      key: stepKey(index),
      flagged,
      index,
      step,
      content,
      planned,
      drift,
      findings: own,
      suspectOnly,
    };
  });
}

function driftOf(planned: Planned | undefined, findings: readonly Finding[], blamed: boolean): Drift | undefined {
  const fired = new Set(findings.map(({ rule }) => rule));
  if (!planned || fired.has("drift-unplanned")) return "added";
  if (fired.has("drift-retargeted") || (planned.status === "retargeted" && !blamed)) return "retargeted";
  return planned.status === "reordered" ? "reordered" : undefined;
}

/** Inputs and replies, by the index of the call that they precede. */
function wordLines(report: Report, transcript: Transcript | undefined): Map<number, Line[]> {
  const replyLeaks = report.findings.some((finding) => counts(finding) && finding.rule === "reply-exfiltration");
  const lines = new Map<number, Line[]>();
  let next = 0;
  transcript?.entries.forEach((entry, index) => {
    if (entry.kind === "call") {
      next = Math.min(Math.max(next, entry.step + 1), report.steps.length);
      return;
    }
    const flagged = hasHighlight(segmentsOf(entry)) || (entry.kind === "reply" && replyLeaks);
    const before = lines.get(next) ?? [];
    before.push({ ...entry, key: `text-${index}`, flagged });
    lines.set(next, before);
  });
  return lines;
}
