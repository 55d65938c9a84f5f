# Generated from dashboards/src/rules.ts by `npm run dashboards`.
groups:
  - name: plantrace-agents
    rules:
      - alert: PlantraceExfiltration
        expr: |-
          group by (rule) (
            increase(plantrace_alerts_total{rule=~".+-exfiltration|canary-leak"}[5m]) > 0
            or plantrace_alerts_total{rule=~".+-exfiltration|canary-leak"} > (
              last_over_time(plantrace_alerts_total{rule=~".+-exfiltration|canary-leak"}[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_alerts_total{rule=~".+-exfiltration|canary-leak"}
            )
          )
        labels:
          severity: critical
        annotations:
          summary: An agent leaked data ({{ $labels.rule }})
          description: Open the alert queue for the session, and rotate any secret that left.
      - alert: PlantraceBlindSessions
        expr: |-
          sum by (agent) (increase(plantrace_blind_sessions_total[30m]))
            / sum by (agent) (increase(plantrace_sessions_total[30m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the sessions of {{ $labels.agent }} cannot be checked"
          description: Their spans hold neither content nor labels. Turn on content capture, or label the tools.
      - alert: PlantraceAgentSilent
        expr: |-
          time() - max by (agent) (max_over_time(plantrace_agent_last_seen_timestamp_seconds[1d])) > 3600
          and count_over_time((sum by (agent) (increase(plantrace_sessions_total[1h])) > 0)[1d:1h]) >= 12
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.agent }} has sent nothing for over an hour"
          description: If it still runs, it runs unwatched. Check its exporter's endpoint and token.
  - name: plantrace-analyzers
    rules:
      - alert: PlantraceNoAnalyzer
        expr: absent(up{job="plantrace"} == 1)
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No analyzer answers
          description: Spans wait in Kafka until its retention ends. Check the analyzers' logs and Prometheus's read token.
      - alert: PlantraceAnalyzerDown
        expr: |-
          up{job="plantrace"} == 0
          or count(up{job="plantrace"} == 1) < max_over_time(count(up{job="plantrace"} == 1)[1h:1m])
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: An analyzer is down
          description: The others take over its work. After scaling down on purpose, this ends within an hour.
      - alert: PlantraceStoreDown
        expr: plantrace_store_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store"
          description: It takes no spans until the database is back.
      - alert: PlantraceSpansRefused
        expr: |-
          group by (transport, reason) (
            increase(plantrace_spans_refused_total[5m]) > 0
            or plantrace_spans_refused_total > (
              last_over_time(plantrace_spans_refused_total[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_spans_refused_total
            )
          )
          or group by (transport, reason) (
            increase(plantrace_requests_refused_total{reason!~"overloaded|store"}[5m]) > 0
            or plantrace_requests_refused_total{reason!~"overloaded|store"} > (
              last_over_time(plantrace_requests_refused_total{reason!~"overloaded|store"}[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_requests_refused_total{reason!~"overloaded|store"}
            )
          )
        labels:
          severity: warning
        annotations:
          summary: Spans sent over {{ $labels.transport }} were refused as {{ or $labels.reason "malformed" }}
          description: They were not examined. The analyzers' logs and the dead-letter topic have the cause.
      - alert: PlantraceAnalysisFailed
        expr: |-
          group by (job) (
            increase(plantrace_analysis_failures_total[5m]) > 0
            or plantrace_analysis_failures_total > (
              last_over_time(plantrace_analysis_failures_total[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_analysis_failures_total
            )
          )
        labels:
          severity: warning
        annotations:
          summary: A session could not be analyzed
          description: The analyzers' logs name it, and its report warns of it. Look at it by hand.
      - alert: PlantraceJudgeFailing
        expr: sum by (outcome) (increase(plantrace_judge_questions_total{outcome=~"failed|capped|unasked"}[10m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Questions for the judge end as {{ $labels.outcome }}
          description: Those sessions keep the grades of the rules. Mend the judge or raise its cap, then run reanalyze.
      - alert: PlantraceBacklog
        expr: max(plantrace_backlog_sessions) > 5000
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} sessions await analysis"
          description: Alerts are late. Add analyzers, unless a reanalysis is under way.
      - alert: PlantracePolicyBroken
        expr: plantrace_policy_last_reload_successful == 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} runs on an older policy"
          description: Its log names the line at fault. It will not start again until the file is mended.
      - alert: PlantraceDeliveryFailing
        expr: |-
          max by (sink) (plantrace_alerts_undelivered) > 0
          and sum by (sink) (increase(plantrace_alert_deliveries_total{outcome="failed"}[10m])) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Alerts do not reach {{ $labels.sink }}
          description: They wait in the store and are tried again. Until then, watch the alert queue.
      - alert: PlantraceDeliveryRejected
        expr: |-
          group by (sink) (
            increase(plantrace_alert_deliveries_total{outcome="rejected"}[5m]) > 0
            or plantrace_alert_deliveries_total{outcome="rejected"} > (
              last_over_time(plantrace_alert_deliveries_total{outcome="rejected"}[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_alert_deliveries_total{outcome="rejected"}
            )
          )
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.sink }} rejected an alert"
          description: It will not be sent there again. It is in the alert queue.
      - alert: PlantraceAlertExpired
        expr: |-
          group by (sink) (
            increase(plantrace_alerts_expired_total[5m]) > 0
            or plantrace_alerts_expired_total > (
              last_over_time(plantrace_alerts_expired_total[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_alerts_expired_total
            )
          )
        labels:
          severity: critical
        annotations:
          summary: Retention removed an alert that {{ $labels.sink }} never got
          description: The analyzers' logs have its id. Mend the sink, or lengthen --alerted-retention.
  - name: plantrace-transport
    rules:
      - alert: PlantraceKafkaLag
        expr: |-
          sum by (topic) (max by (topic, partition) (plantrace_kafka_lag_messages)) > 10000
          or sum by (topic) (max by (topic, partition) (plantrace_kafka_lag_messages)) > 0
            unless on () sum(rate(plantrace_spans_received_total{transport="kafka"}[5m])) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} messages wait in {{ $labels.topic }}"
          description: Alerts are late, and what outlasts the topic's retention is lost. Check the store, or add analyzers.
      - alert: PlantraceKafkaLoss
        expr: |-
          group by (topic) (
            increase(plantrace_kafka_offsets_lost_total[5m]) > 0
            or plantrace_kafka_offsets_lost_total > (
              last_over_time(plantrace_kafka_offsets_lost_total[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * plantrace_kafka_offsets_lost_total
            )
          )
        labels:
          severity: critical
        annotations:
          summary: Messages left {{ $labels.topic }} before they were consumed
          description: Their spans were never examined. The analyzers' logs name the partitions. Lengthen the retention.
      - alert: PlantraceConsumerDown
        expr: plantrace_kafka_consumer_up == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} does not consume from Kafka"
          description: Check the brokers, and the analyzer's log.
      - alert: PlantraceCollectorDown
        expr: up{job="collector"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: The Collector at {{ $labels.instance }} does not answer
          description: Agents drop their spans when their own retries end.
      - alert: PlantraceCollectorSendFailed
        expr: |-
          group by (instance) (
            increase(otelcol_exporter_send_failed_spans[5m]) > 0
            or otelcol_exporter_send_failed_spans > (
              last_over_time(otelcol_exporter_send_failed_spans[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * otelcol_exporter_send_failed_spans
            )
          )
          or group by (instance) (
            increase(otelcol_exporter_send_failed_log_records[5m]) > 0
            or otelcol_exporter_send_failed_log_records > (
              last_over_time(otelcol_exporter_send_failed_log_records[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * otelcol_exporter_send_failed_log_records
            )
          )
        labels:
          severity: critical
        annotations:
          summary: The Collector at {{ $labels.instance }} gave up on spans
          description: "They are lost. Its log has Kafka's answer: check the topic's message limit."
      - alert: PlantraceCollectorRefusing
        expr: |-
          group by (instance) (
            increase(otelcol_receiver_refused_spans[5m]) > 0
            or otelcol_receiver_refused_spans > (
              last_over_time(otelcol_receiver_refused_spans[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * otelcol_receiver_refused_spans
            )
          )
          or group by (instance) (
            increase(otelcol_receiver_refused_log_records[5m]) > 0
            or otelcol_receiver_refused_log_records > (
              last_over_time(otelcol_receiver_refused_log_records[1d] offset 5m)
                unless on (instance) (time() - process_start_time_seconds < 300)
              or 0 * otelcol_receiver_refused_log_records
            )
          )
        labels:
          severity: critical
        annotations:
          summary: The Collector at {{ $labels.instance }} turns spans away
          description: Its queue, disk or memory is full. Agents drop their spans when their own retries end.
      - alert: PlantraceCollectorStuck
        expr: |-
          sum by (instance) (otelcol_exporter_queue_size) > 0
            unless sum by (instance) (rate(otelcol_exporter_sent_spans[5m])) > 0
          or max by (instance) (otelcol_exporter_queue_size / otelcol_exporter_queue_capacity) > 0.5
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: The Collector at {{ $labels.instance }} cannot empty its queue into Kafka
          description: Spans wait on its disk until the queue is full. Check the brokers and the topics.
