import { EXFILTRATION, FOR_GOOD, grew, LAG } from "./promql.js";

interface Rule {
  readonly alert: string;
  readonly expr: string;
  readonly for?: string;
  readonly severity: "critical" | "warning";
  readonly summary: string;
  /** What to do about it. */
  readonly description: string;
}

const ANALYZERS_UP = 'count(up{job="plantrace"} == 1)';

function anyGrew(by: string, ...counters: string[]): string {
  const indented = (counter: string): string => grew(counter).replace(/^/gm, "  ");
  return counters.map((counter) => `group by (${by}) (\n${indented(counter)}\n)`).join("\nor ");
}

const bothSignals = (name: string): string[] => [`${name}_spans`, `${name}_log_records`];

const AGENTS: readonly Rule[] = [
  {
    alert: "PlantraceExfiltration",
    expr: anyGrew("rule", `plantrace_alerts_total{${EXFILTRATION}}`),
    severity: "critical",
    summary: "An agent leaked data ({{ $labels.rule }})",
    description: "Open the alert queue for the session, and rotate any secret that left.",
  },
  {
    alert: "PlantraceBlindSessions",
    expr: `sum by (agent) (increase(plantrace_blind_sessions_total[30m]))
  / sum by (agent) (increase(plantrace_sessions_total[30m])) > 0.1`,
    for: "10m",
    severity: "warning",
    summary: "{{ $value | humanizePercentage }} of the sessions of {{ $labels.agent }} cannot be checked",
    description: "Their spans hold neither content nor labels. Turn on content capture, or label the tools.",
  },
  {
    alert: "PlantraceAgentSilent",
    // Only an agent that works around the clock, or one with office hours would fire every evening.
    expr: `time() - max by (agent) (max_over_time(plantrace_agent_last_seen_timestamp_seconds[1d])) > 3600
and count_over_time((sum by (agent) (increase(plantrace_sessions_total[1h])) > 0)[1d:1h]) >= 12`,
    severity: "warning",
    summary: "{{ $labels.agent }} has sent nothing for over an hour",
    description: "If it still runs, it runs unwatched. Check its exporter's endpoint and token.",
  },
];

const ANALYZERS: readonly Rule[] = [
  {
    alert: "PlantraceNoAnalyzer",
    expr: 'absent(up{job="plantrace"} == 1)',
    for: "2m",
    severity: "critical",
    summary: "No analyzer answers",
    description: "Spans wait in Kafka until its retention ends. Check the analyzers' logs and Prometheus's read token.",
  },
  {
    alert: "PlantraceAnalyzerDown",
    // A stopped container leaves DNS, so its `up` goes away instead of turning 0.
    expr: `up{job="plantrace"} == 0\nor ${ANALYZERS_UP} < max_over_time(${ANALYZERS_UP}[1h:1m])`,
    for: "5m",
    severity: "warning",
    summary: "An analyzer is down",
    description: "The others take over its work. After scaling down on purpose, this ends within an hour.",
  },
  {
    alert: "PlantraceStoreDown",
    expr: "plantrace_store_up == 0",
    for: "2m",
    severity: "critical",
    summary: "{{ $labels.instance }} cannot reach the store",
    description: "It takes no spans until the database is back.",
  },
  {
    alert: "PlantraceSpansRefused",
    expr: anyGrew(
      "transport, reason",
      "plantrace_spans_refused_total",
      `plantrace_requests_refused_total{${FOR_GOOD}}`,
    ),
    severity: "warning",
    summary: 'Spans sent over {{ $labels.transport }} were refused as {{ or $labels.reason "malformed" }}',
    description: "They were not examined. The analyzers' logs and the dead-letter topic have the cause.",
  },
  {
    alert: "PlantraceAnalysisFailed",
    expr: anyGrew("job", "plantrace_analysis_failures_total"),
    severity: "warning",
    summary: "A session could not be analyzed",
    description: "The analyzers' logs name it, and its report warns of it. Look at it by hand.",
  },
  {
    alert: "PlantraceJudgeFailing",
    expr: 'sum by (outcome) (increase(plantrace_judge_questions_total{outcome=~"failed|capped|unasked"}[10m])) > 0',
    for: "15m",
    severity: "warning",
    summary: "Questions for the judge end as {{ $labels.outcome }}",
    description: "Those sessions keep the grades of the rules. Mend the judge or raise its cap, then run reanalyze.",
  },
  {
    alert: "PlantraceBacklog",
    expr: "max(plantrace_backlog_sessions) > 5000",
    for: "15m",
    severity: "warning",
    summary: "{{ $value }} sessions await analysis",
    description: "Alerts are late. Add analyzers, unless a reanalysis is under way.",
  },
  {
    alert: "PlantracePolicyBroken",
    expr: "plantrace_policy_last_reload_successful == 0",
    severity: "warning",
    summary: "{{ $labels.instance }} runs on an older policy",
    description: "Its log names the line at fault. It will not start again until the file is mended.",
  },
  {
    alert: "PlantraceDeliveryFailing",
    expr: `max by (sink) (plantrace_alerts_undelivered) > 0
and sum by (sink) (increase(plantrace_alert_deliveries_total{outcome="failed"}[10m])) > 0`,
    for: "5m",
    severity: "critical",
    summary: "Alerts do not reach {{ $labels.sink }}",
    description: "They wait in the store and are tried again. Until then, watch the alert queue.",
  },
  {
    alert: "PlantraceDeliveryRejected",
    expr: anyGrew("sink", 'plantrace_alert_deliveries_total{outcome="rejected"}'),
    severity: "critical",
    summary: "{{ $labels.sink }} rejected an alert",
    description: "It will not be sent there again. It is in the alert queue.",
  },
  {
    alert: "PlantraceAlertExpired",
    expr: anyGrew("sink", "plantrace_alerts_expired_total"),
    severity: "critical",
    summary: "Retention removed an alert that {{ $labels.sink }} never got",
    description: "The analyzers' logs have its id. Mend the sink, or lengthen --alerted-retention.",
  },
];

/** Apart from the rest, so that a deployment without Kafka and the Collector can drop the group. */
const TRANSPORT: readonly Rule[] = [
  {
    alert: "PlantraceKafkaLag",
    // A quiet pipeline never reaches the threshold, so any lag counts while nothing is consumed.
    expr: `${LAG} > 10000
or ${LAG} > 0
  unless on () sum(rate(plantrace_spans_received_total{transport="kafka"}[5m])) > 0`,
    for: "10m",
    severity: "warning",
    summary: "{{ $value }} messages wait in {{ $labels.topic }}",
    description: "Alerts are late, and what outlasts the topic's retention is lost. Check the store, or add analyzers.",
  },
  {
    alert: "PlantraceKafkaLoss",
    expr: anyGrew("topic", "plantrace_kafka_offsets_lost_total"),
    severity: "critical",
    summary: "Messages left {{ $labels.topic }} before they were consumed",
    description: "Their spans were never examined. The analyzers' logs name the partitions. Lengthen the retention.",
  },
  {
    alert: "PlantraceConsumerDown",
    expr: "plantrace_kafka_consumer_up == 0",
    for: "5m",
    severity: "critical",
    summary: "{{ $labels.instance }} does not consume from Kafka",
    description: "Check the brokers, and the analyzer's log.",
  },
  {
    alert: "PlantraceCollectorDown",
    expr: 'up{job="collector"} == 0',
    for: "2m",
    severity: "critical",
    summary: "The Collector at {{ $labels.instance }} does not answer",
    description: "Agents drop their spans when their own retries end.",
  },
  {
    alert: "PlantraceCollectorSendFailed",
    expr: anyGrew("instance", ...bothSignals("otelcol_exporter_send_failed")),
    severity: "critical",
    summary: "The Collector at {{ $labels.instance }} gave up on spans",
    description: "They are lost. Its log has Kafka's answer: check the topic's message limit.",
  },
  {
    alert: "PlantraceCollectorRefusing",
    expr: anyGrew("instance", ...bothSignals("otelcol_receiver_refused")),
    severity: "critical",
    summary: "The Collector at {{ $labels.instance }} turns spans away",
    description: "Its queue, disk or memory is full. Agents drop their spans when their own retries end.",
  },
  {
    alert: "PlantraceCollectorStuck",
    // A send that is being retried has not failed yet, and the Collector retries for ever.
    expr: `sum by (instance) (otelcol_exporter_queue_size) > 0
  unless sum by (instance) (rate(otelcol_exporter_sent_spans[5m])) > 0
or max by (instance) (otelcol_exporter_queue_size / otelcol_exporter_queue_capacity) > 0.5`,
    for: "5m",
    severity: "critical",
    summary: "The Collector at {{ $labels.instance }} cannot empty its queue into Kafka",
    description: "Spans wait on its disk until the queue is full. Check the brokers and the topics.",
  },
];

/** The content of a Prometheus rule file. */
export function ruleFile(): object {
  const groups = Object.entries({ agents: AGENTS, analyzers: ANALYZERS, transport: TRANSPORT });
  return {
    groups: groups.map(([name, rules]) => ({
      name: `plantrace-${name}`,
      rules: rules.map(({ severity, summary, description, ...rule }) => ({
        ...rule,
        labels: { severity },
        annotations: { summary, description },
      })),
    })),
  };
}
