import { type AgentSummary, type AlertQuery, type Page, type SessionQuery, summaryOf } from "../../model/api.js";
import type { CaseFile } from "../../model/case-file.js";
import { alerts, atLeast, SEVERITIES } from "../../model/grades.js";
import { isBlind, type Report } from "../../model/report.js";
import { parseTarget } from "../../model/target.js";
import { type Backend, type QueuedAlert, Refusal } from "./backend.js";

/** Answers the API's questions from the case file inside the page. */
export function embeddedBackend(file: CaseFile): Backend {
  const indexOf = (id: string) => file.reports.findIndex(({ session }) => session === id);
  const newest = file.reports.toSorted((a, b) => b.start.localeCompare(a.start));
  const worst = newest
    .filter((report) => report.alert)
    .sort((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));

  return {
    live: false,
    alerts: async (query) => pageOf(worst, query, toAlert),
    alertOf: async () => null,
    triage: () => Promise.reject(new Refusal(405, "A file keeps no triage.")),
    sessions: async (query) => pageOf(newest, query, summaryOf),
    report: async (id) => found(file.reports[indexOf(id)]),
    transcript: async (id) => found(file.transcripts[indexOf(id)]),
    agents: async () => file.agents.map(({ agent }) => summarize(agent, newest)),
    agent: async (name) => found(file.agents.find(({ agent }) => agent === name)),
  };
}

function found<Item>(item: Item | undefined): Item {
  if (item === undefined) throw new Refusal(404, "It is not in this file.");
  return item;
}

function pageOf<Item>(reports: Report[], query: AlertQuery & SessionQuery, show: (report: Report) => Item): Page<Item> {
  const matching = reports.filter((report) => matches(report, query));
  const from = Number(query.cursor ?? 0);
  const to = from + (query.limit ?? matching.length);
  return { items: matching.slice(from, to).map(show), next: to < matching.length ? String(to) : null };
}

function matches(
  report: Report,
  { agent, user, host, rule, severity, verdict, alert, since, until, target }: SessionQuery,
): boolean {
  return (
    (!agent || report.agent === agent) &&
    (!user || report.user?.toLowerCase() === user.toLowerCase()) &&
    (!host || report.host?.toLowerCase() === host.toLowerCase()) &&
    (!rule || report.findings.some((finding) => finding.rule === rule)) &&
    (!severity || atLeast(report.severity, severity)) &&
    (!verdict || report.verdict === verdict) &&
    (alert === undefined || report.alert === alert) &&
    (!since || report.start >= since) &&
    (!until || report.start <= until) &&
    (!target || touches(report, parseTarget(target).key))
  );
}

function touches(report: Report, wanted: string): boolean {
  const targets = [...report.steps.flatMap((step) => step.targets), ...report.findings.flatMap((f) => f.target ?? [])];
  return targets.map(parseTarget).some(({ key, host }) => key === wanted || (host && parseTarget(host).key === wanted));
}

function toAlert(report: Report): QueuedAlert {
  const alerting = report.findings.filter((finding) => alerts(finding.severity) && !finding.suppressed);
  return {
    ...report,
    rules: [...new Set(alerting.map((finding) => finding.rule))],
    targets: [...new Set(alerting.flatMap((finding) => finding.target ?? []))],
  };
}

function summarize(agent: string, newest: readonly Report[]): AgentSummary {
  const own = newest.filter((report) => report.agent === agent);
  return {
    agent,
    sessions: own.length,
    alerts: own.filter((report) => report.alert).length,
    blind: own.filter(isBlind).length,
    lastSeen: own[0]?.end ?? "",
  };
}
