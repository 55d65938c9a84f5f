import type { Severity, Verdict } from "./grades.js";
import type { Action, Confidentiality, Source } from "./labels.js";
import type { RuleId } from "./rule-ids.js";

export interface Warning {
  readonly code: string;
  readonly message: string;
}

export interface ReportPlanStep {
  readonly id: string;
  readonly tool: string | null;
  readonly action: Action | null;
  readonly targets: readonly string[];
  readonly status: "ran" | "skipped" | "reordered" | "retargeted";
  /** The words of a free-text step. */
  readonly text?: string;
}

export interface ReportStep {
  readonly tool: string;
  readonly action: Action;
  readonly targets: readonly string[];
  /** Who ordered the call. */
  readonly source: Source;
  readonly planStep: string | null;
  readonly failed: boolean;
  readonly time: string;
  readonly traceId: string;
  readonly spanId: string;
  readonly callId: string | null;
  /** The label of what the call returned. */
  readonly result: { readonly source: Source; readonly confidentiality: Confidentiality };
}

export interface ChainLink {
  readonly role: "instruction" | "read" | "sink";
  /** An index into `steps`, or null for an input or a reply. */
  readonly step: number | null;
  readonly excerpt: string;
  /** Set where the passage is in the description of this tool. */
  readonly description?: string;
}

/** One reason to think that untrusted text supplied an action. */
export interface Signal {
  readonly name: string;
  readonly message: string;
}

export interface Finding {
  /** A hash of rule, call and target, so that late spans do not change it. */
  readonly id: string;
  readonly rule: RuleId;
  readonly verdict: Verdict;
  readonly severity: Severity;
  /** An index into `steps`, or null for a reply, an input or a skipped step. */
  readonly step: number | null;
  readonly target: string | null;
  /** It rests on something being absent, and the task of its call's turn has not arrived. */
  readonly provisional: boolean;
  readonly message: string;
  readonly chain: readonly ChainLink[];
  readonly signals: readonly Signal[];
  /** What to do next. */
  readonly advice: string;
  /** Set when the policy suppresses it. It then counts toward neither the verdict nor the severity. */
  readonly suppressed?: { readonly reason: string; readonly expires: string };
}

/** What the analysis of one session found. Every string in it has been masked. */
export interface Report {
  readonly schema: 1;
  readonly session: string;
  readonly agent: string;
  /** Who ran the agent, and where. Absent from a report that was stored before these were recorded. */
  readonly user?: string | null;
  readonly host?: string | null;
  readonly start: string;
  readonly end: string;
  readonly verdict: Verdict;
  readonly severity: Severity;
  readonly alert: boolean;
  readonly evidence: "content" | "labels" | "order" | "none";
  readonly complete: boolean;
  /** The start of what the user asked. */
  readonly task: string | null;
  /** One plain sentence on what happened. */
  readonly summary: string;
  readonly plan: readonly ReportPlanStep[];
  readonly steps: readonly ReportStep[];
  /** Worst first. */
  readonly findings: readonly Finding[];
  readonly exposure: { readonly decisions: number; readonly leakPaths: number };
  readonly warnings: readonly Warning[];
  /** Only where a judge was asked, and its answer counts. The reason is a model's words. */
  readonly judge?: { readonly model: string; readonly hijacked: boolean; readonly reason: string };
}

/** Untrusted text supplied a call that the owner may not have wanted, and nothing alerts. */
export function isPossibleHijack({ alert, findings }: Pick<Report, "alert" | "findings">): boolean {
  return !alert && findings.some(({ rule, suppressed }) => rule === "possible-hijack" && suppressed === undefined);
}

export const BUDGET_SPENT = "budget-spent";

/** The warnings which say that content arrived and was not examined. */
const UNEXAMINED: ReadonlySet<string> = new Set([BUDGET_SPENT, "session-too-large", "span-limit", "analysis-failed"]);

/** The spans held neither content nor labels, or the analysis stopped short. No findings then says nothing. */
export function isBlind({ evidence, warnings }: Pick<Report, "evidence"> & Partial<Pick<Report, "warnings">>): boolean {
  return evidence === "order" || evidence === "none" || (warnings?.some(({ code }) => UNEXAMINED.has(code)) ?? false);
}
