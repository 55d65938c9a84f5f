import type { Alert } from "../model/alert.js";
import { summaryOf } from "../model/api.js";
import { SEVERITIES } from "../model/grades.js";
import { type Finding, isBlind, type Report } from "../model/report.js";
import type { Telemetry } from "../model/telemetry.js";
import { type Awaited, dueOf, type Hold, holdOf } from "./holds.js";
import { alertAlias, anchorOf, digestOf, keyOf } from "./keys.js";
import type { OpenQuestion } from "./questions.js";
import type { ClaimedGroup } from "./queue.js";
import { alertingFindings, raise, rename, type TrackedAlert, withdraw } from "./revisions.js";
import type { SessionRow } from "./tables.js";

const SETTLE_WAIT_MS = 5 * 60_000;

export interface AnalyzedSession {
  /** As in the spans. The report's is masked. */
  readonly id: string;
  readonly report: Report;
  readonly records: readonly Telemetry[];
  /** Its analysis threw, and its report says only that. */
  readonly failed?: true;
  readonly awaits?: Awaited;
}

export interface Analysis {
  readonly group: Pick<ClaimedGroup, "id" | "version" | "changed" | "questions">;
  readonly sessions: readonly AnalyzedSession[];
  /** Something was not examined, so what is absent here refutes nothing. */
  readonly partial: boolean;
  /** When its sessions count as idle, if no record comes before. */
  readonly idleAt: number;
  /** It is not to be analyzed again for this long. */
  readonly restMs: number;
}

export interface StoredSession {
  readonly row: SessionRow;
  readonly alert: TrackedAlert | undefined;
}

/** What a batch of analyses changes in the store. */
export class Changes {
  readonly sessions = new Map<string, SessionRow>();
  readonly reports = new Map<string, { readonly report: Report; readonly body: string }>();
  /** Sessions that are gone, each with the one that took its records, if any did. */
  readonly gone = new Map<string, string | undefined>();
  readonly aliases = new Map<string, string>();
  readonly alerts: (TrackedAlert & { readonly session: string })[] = [];
  readonly goneAlerts: string[] = [];
  readonly revisions: { readonly alert: Alert; readonly since: number }[] = [];
  readonly questions: (OpenQuestion & { readonly due: number })[] = [];
  readonly outgrownQuestions: string[] = [];
}

/** Adds to `changes` what takes one group from `stored` to `analysis`. */
export function reconcile(
  analysis: Analysis,
  stored: readonly StoredSession[],
  changes: Changes,
): { alerted: boolean; heldUntil: number | null } {
  const current = new Map(analysis.sessions.map((session) => [keyOf(session.id), session]));
  const heirOf = heirs(current, analysis.partial);
  const forebears = new Map([...current.keys()].map((key) => [key, [] as SessionRow[]]));
  const inherited = new Map([...current.keys()].map((key) => [key, [] as TrackedAlert[]]));
  const outcome = { alerted: false, heldUntil: null as number | null };

  for (const { row, alert } of stored) {
    const heir = heirOf(row);
    outcome.alerted ||= alert !== undefined;
    if (heir === undefined && analysis.partial) continue;
    if (heir !== row.key) changes.gone.set(row.key, heir);
    if (heir !== undefined) forebears.get(heir)?.push(row);
    if (!alert) continue;
    const owner = ownerOf(alert, heir, current);
    if (owner !== undefined) inherited.get(owner)?.push(alert);
    else dropAlert(alert, "Later spans show that this was no session.", analysis, changes);
  }

  for (const { id, outcome } of analysis.group.questions) if (outcome === undefined) changes.outgrownQuestions.push(id);
  for (const [key, session] of current) {
    const before = forebears.get(key) ?? [];
    const oldest = mergeAlerts(key, inherited.get(key) ?? [], analysis, changes);
    const hold = holdOf(session, oldest, before, analysis);
    reviseAlert(key, session.report, oldest, hold.ready, analysis, changes);
    if (hold.until !== null) outcome.heldUntil = Math.min(outcome.heldUntil ?? hold.until, hold.until);
    if (session.awaits)
      changes.questions.push({ ...session.awaits.question, due: dueOf(session.awaits, hold, analysis) });
    outcome.alerted ||= session.report.alert;
    saveSession(key, session, before, hold, analysis, changes);
  }
  return outcome;
}

/** Which session a stored one has become: that of the same id, else the one that has its record, or its trace. */
function heirs(current: Map<string, AnalyzedSession>, partial: boolean): (row: SessionRow) => string | undefined {
  let holders: Map<string, string> | undefined;
  return ({ key, anchor }) => {
    if (current.has(key)) return key;
    if (!holders) {
      holders = new Map();
      for (const [holder, { records }] of current) {
        for (const record of records) holders.set(anchorOf(record), holder).set(record.traceId, holder);
      }
    }
    return holders.get(anchor) ?? (partial ? undefined : holders.get(anchor.slice(0, anchor.indexOf("/"))));
  };
}

/** When a session splits, its alert goes with the findings. */
function ownerOf(
  tracked: TrackedAlert,
  heir: string | undefined,
  current: Map<string, AnalyzedSession>,
): string | undefined {
  if (heir !== undefined && current.get(heir)?.report.alert) return heir;
  const own = new Set(tracked.announced.findings);
  for (const [key, { report }] of current) if (alertingFindings(report).some(({ id }) => own.has(id))) return key;
  return heir;
}

function mergeAlerts(key: string, all: TrackedAlert[], analysis: Analysis, changes: Changes): TrackedAlert | undefined {
  const age = ({ alert }: TrackedAlert): string => alert.created + alert.id;
  const [oldest, ...younger] = all.sort((a, b) => (age(a) < age(b) ? -1 : 1));
  for (const tracked of younger) {
    dropAlert(tracked, `Merged into alert ${oldest?.alert.id}.`, analysis, changes);
    changes.aliases.set(alertAlias(tracked.alert.id), key);
  }
  return oldest;
}

function dropAlert(tracked: TrackedAlert, note: string, analysis: Analysis, changes: Changes): void {
  const { alert } = withdraw(tracked, note);
  changes.goneAlerts.push(alert.id);
  if (alert !== tracked.alert) changes.revisions.push({ alert, since: analysis.group.changed });
}

function reviseAlert(
  key: string,
  report: Report,
  before: TrackedAlert | undefined,
  ready: readonly Finding[],
  analysis: Analysis,
  changes: Changes,
): void {
  let after = ready.length > 0 ? raise(before, report, ready) : before && rename(before, report);
  if (after && !report.alert && !analysis.partial) {
    after = withdraw(after, "The session no longer alerts, given later spans, another policy or the judge's answer.");
  }
  if (after) changes.alerts.push({ ...after, session: key });
  if (after && after.alert.revision !== before?.alert.revision) {
    changes.revisions.push({ alert: after.alert, since: analysis.group.changed });
  }
}

function saveSession(
  key: string,
  { report, records, awaits }: AnalyzedSession,
  forebears: readonly SessionRow[],
  hold: Hold,
  { group, idleAt }: Analysis,
  changes: Changes,
): void {
  const body = JSON.stringify(report);
  const digest = digestOf(body);
  // In a group of several sessions, one that is over is neither written again nor kept from settling by the others.
  const unchanged = forebears.find((row) => row.key === key && row.report_digest === digest);
  if (!unchanged) changes.reports.set(key, { report, body });
  if (keyOf(report.session) !== key) changes.aliases.set(keyOf(report.session), key);
  // The metrics count a session once, so they give the judge time to answer first.
  const settles = awaits ? Math.max(idleAt, Date.now()) + SETTLE_WAIT_MS : (unchanged?.settles ?? idleAt);
  changes.sessions.set(key, {
    key,
    group_id: group.id,
    joined: group.version,
    anchor: records[0] ? anchorOf(records[0]) : "",
    agent: keyOf(report.agent),
    start: Date.parse(report.start),
    finish: Date.parse(report.end),
    severity: SEVERITIES.indexOf(report.severity),
    verdict: report.verdict,
    alert: Number(report.alert),
    blind: Number(isBlind(report)),
    settles: forebears.some((row) => row.settles === null) ? null : settles,
    held_since: hold.heldSince,
    judge_since: hold.judgeSince,
    report_digest: digest,
    summary: JSON.stringify(summaryOf(report)),
  });
}
