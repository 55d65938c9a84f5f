import type { Dashboard } from "@grafana/grafana-foundation-sdk/dashboard";
import { chosen, layOut } from "./layout.js";
import { openAlerts } from "./open-alerts.js";
import { bars, comparison, figure, ranking } from "./panels.js";
import { EXFILTRATION, perBar, total } from "./promql.js";

const LEAKS = `plantrace_alerts_total{${EXFILTRATION}}`;
const SESSIONS = chosen("plantrace_sessions_total");
const ALERTED = chosen("plantrace_alerted_sessions_total");
const LAST_SEEN = chosen("plantrace_agent_last_seen_timestamp_seconds");

export function soc(): Dashboard {
  const headline = [
    figure(
      { title: "Open, critical", description: "Critical alerts that nobody has triaged." },
      'max(plantrace_alerts_open{severity="critical"})',
      { base: "green", red: 1 },
    ),
    figure(
      { title: "Open, high", description: "High alerts that nobody has triaged." },
      'max(plantrace_alerts_open{severity="high"})',
      { base: "green", orange: 1 },
    ),
    figure(
      { title: "Exfiltration", description: "Alerts in the time range for a leak, once for each rule that saw it." },
      total(LEAKS),
      { base: "green", red: 1 },
    ),
    figure(
      { title: "Sessions", description: "Sessions that ended in the time range." },
      total("plantrace_sessions_total"),
    ),
    figure(
      { title: "Blind sessions", description: "Sessions with neither content nor labels. A leak in one goes unseen." },
      total("plantrace_blind_sessions_total"),
      { base: "green", orange: 1 },
    ),
    figure(
      { title: "Pipeline problems", description: "Health alerts that fire now. With any, quiet does not mean safe." },
      'count(ALERTS{alertstate="firing", alertname=~"Plantrace.+", alertname!="PlantraceExfiltration"}) or vector(0)',
      { base: "green", red: 1 },
    ),
  ];
  const rules = [
    bars({
      title: "Exfiltration by rule",
      description: "Alerts for a secret, private data or a canary that left, counted when they are raised.",
      queries: { "{{rule}}": perBar(LEAKS, "rule") },
    }),
    ranking(
      { title: "Alerts by rule", description: "An alert counts once for each of its rules." },
      "rule",
      total("plantrace_alerts_total", "rule"),
    ),
    ranking(
      { title: "Findings below the alert line", description: "Medium and low findings, which page nobody." },
      "rule",
      total('plantrace_findings_total{severity=~"medium|low"}', "rule"),
    ),
  ];
  const agents = [
    comparison(
      {
        title: "Agents",
        description: "Sessions that ended in the time range. A session ends when it has been idle for a minute.",
        queries: {
          Alerted: total(ALERTED, "agent"),
          "To review": total(chosen("plantrace_review_sessions_total"), "agent"),
          Sessions: total(SESSIONS, "agent"),
          Blind: `${total(chosen("plantrace_blind_sessions_total"), "agent")} / (${total(SESSIONS, "agent")} > 0)`,
          "Last seen": `1000 * max by (agent) (max_over_time(${LAST_SEEN}[$__range]))`,
        },
      },
      "agent",
      ["Blind"],
    ).overrideByName("Last seen", [{ id: "unit", value: "dateTimeFromNow" }]),
    bars({
      title: "Sessions by verdict",
      description: "What a gate should have done with each session's worst call.",
      queries: { "{{verdict}}": perBar(SESSIONS, "verdict") },
    }),
  ];

  return layOut({
    uid: "plantrace-soc",
    title: "SOC overview",
    description: "What leaked, what is open, and which agents and rules it comes from.",
    range: "6h",
    byAgent: true,
    sections: {
      "Alerts, of all agents": [headline, [openAlerts()]],
      "Rules, of all agents": [rules],
      "Chosen agents": [agents],
    },
  });
}
