import { createHash } from "node:crypto";
import { type Alert, alertFindings } from "../model/alert.js";
import { summaryOf } from "../model/api.js";
import type { Report } from "../model/report.js";
import { raise } from "../store/revisions.js";

/** The alerts that a server would raise, with ids and times from the reports, so that a second run gives the same. */
export function offlineAlerts(reports: readonly Report[]): Alert[] {
  return reports
    .filter((report) => report.alert)
    .map((report) => ({
      ...raise(undefined, summaryOf(report), alertFindings(report)).alert,
      id: createHash("sha256").update(`${report.start} ${report.session}`).digest("hex").slice(0, 32),
      created: report.end,
      updated: report.end,
    }));
}
