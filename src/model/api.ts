import type { AlertState } from "./alert.js";
import type { Severity, Verdict } from "./grades.js";
import { isBlind, isPossibleHijack, type Report } from "./report.js";
import type { RuleId } from "./rule-ids.js";

export interface Page<Item> {
  readonly items: readonly Item[];
  /** The `cursor` of the next page, or null on the last. */
  readonly next: string | null;
}

interface Query {
  readonly agent?: string;
  /** The whole name, in any letter case. */
  readonly user?: string;
  readonly host?: string;
  readonly rule?: RuleId;
  /** This severity or worse. */
  readonly severity?: Severity;
  /** ISO 8601 bounds on the session's start. */
  readonly since?: string;
  readonly until?: string;
  readonly limit?: number;
  readonly cursor?: string;
}

/** Alerts come worst first, then newest first. */
export interface AlertQuery extends Query {
  /** Any of these. In a URL they are separated by commas. */
  readonly state?: readonly AlertState[];
}

/** Sessions come newest first. */
export interface SessionQuery extends Query {
  readonly verdict?: Verdict;
  readonly alert?: boolean;
  /** An address, host or path that the session touched. A host also finds its URLs and addresses. */
  readonly target?: string;
}

export interface SessionSummary
  extends Pick<
    Report,
    | "session"
    | "agent"
    | "user"
    | "host"
    | "start"
    | "end"
    | "verdict"
    | "severity"
    | "alert"
    | "evidence"
    | "complete"
    | "summary"
  > {
  readonly calls: number;
  /** Set when it has a `possible-hijack` finding and does not alert. */
  readonly review?: true;
  /** Set when too little of it was recorded, or examined. */
  readonly blind?: true;
}

export function summaryOf(report: Report): SessionSummary {
  const { session, agent, start, end, verdict, severity, alert, evidence, complete, summary, steps } = report;
  const { user = null, host = null } = report;
  const facts = { session, agent, user, host, start, end, verdict, severity, alert, evidence, complete, summary };
  return {
    ...facts,
    calls: steps.length,
    ...(isPossibleHijack(report) && { review: true }),
    ...(isBlind(report) && { blind: true }),
  };
}

export interface AgentSummary {
  readonly agent: string;
  readonly sessions: number;
  readonly alerts: number;
  readonly blind: number;
  readonly lastSeen: string;
}
