import { type AlertFinding, alertFindings } from "../model/alert.js";
import { type SessionSummary, summaryOf } from "../model/api.js";
import { isBlind, type Report } from "../model/report.js";
import { digestOf, termsOf } from "./keys.js";

/** A report in the form that the store needs. Making it takes time for a long report, so a worker does it. */
export interface FiledReport {
  readonly body: string;
  readonly digest: string;
  readonly terms: ReadonlySet<string>;
  readonly summary: SessionSummary;
  readonly isBlind: boolean;
  /** Those that alert. */
  readonly findings: readonly AlertFinding[];
}

export function filed(report: Report): FiledReport {
  const body = JSON.stringify(report);
  return {
    body,
    digest: digestOf(body),
    terms: termsOf(report),
    summary: summaryOf(report),
    isBlind: isBlind(report),
    findings: alertFindings(report),
  };
}
