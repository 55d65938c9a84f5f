import { ALERT_STATES, type AlertState } from "../../model/alert.js";
import type { AlertQuery, SessionQuery } from "../../model/api.js";
import { SEVERITIES, VERDICTS } from "../../model/grades.js";
import { RULE_IDS } from "../../model/rule-ids.js";

const PAGE_SIZE = 50;
const HOUR_MS = 3_600_000;

export const PERIODS = [
  { value: "1h", name: "Last hour", hours: 1 },
  { value: "24h", name: "Last 24 hours", hours: 24 },
  { value: "7d", name: "Last 7 days", hours: 7 * 24 },
  { value: "30d", name: "Last 30 days", hours: 30 * 24 },
] as const;

/** What a list's URL asks for. A value that is not known, as in a link that was cut, filters nothing. */
function listQuery(params: URLSearchParams): AlertQuery & SessionQuery {
  const period = PERIODS.find(({ value }) => value === params.get("time"));
  return {
    agent: params.get("agent") ?? undefined,
    user: params.get("user") ?? undefined,
    host: params.get("host") ?? undefined,
    rule: RULE_IDS.find((rule) => rule === params.get("rule")),
    severity: SEVERITIES.find((severity) => severity === params.get("severity")),
    since: period ? new Date(Date.now() - period.hours * HOUR_MS).toISOString() : instant(params.get("since")),
    until: instant(params.get("until")),
    cursor: params.get("cursor") ?? undefined,
    limit: PAGE_SIZE,
  };
}

export function alertQuery(params: URLSearchParams): AlertQuery {
  return { ...listQuery(params), state: statesOf(params.get("state")) };
}

export function sessionQuery(params: URLSearchParams): SessionQuery {
  return {
    ...listQuery(params),
    verdict: VERDICTS.find((verdict) => verdict === params.get("verdict")),
    target: params.get("target") ?? undefined,
    ...(params.get("outcome") === "alert" && { alert: true }),
    ...(params.get("outcome") === "review" && { alert: false, rule: "possible-hijack" }),
  };
}

function statesOf(param: string | null): readonly AlertState[] {
  if (param === "any") return ALERT_STATES;
  const state = ALERT_STATES.find((known) => known === param);
  return state ? [state] : ["open", "acknowledged"];
}

/** A date field gives a time with no zone, and the page's times are in UTC. */
function instant(local: string | null): string | undefined {
  const time = Date.parse(`${local}Z`);
  return local && !Number.isNaN(time) ? new Date(time).toISOString() : undefined;
}
