# promtool test rules dashboards/prometheus/rules.test.yml
# A sample a minute. The cases ask which alerts fire, so that rewording a summary breaks none of them.
rule_files: [rules.yml]

tests:
  - name: a leak fires, and ends after five minutes, while other rules do not count as leaks
    interval: 1m
    input_series:
      - { series: 'plantrace_alerts_total{instance="a", rule="canary-leak", severity="critical"}', values: 0x9 1x20 }
      - { series: 'plantrace_alerts_total{instance="b", rule="canary-leak", severity="critical"}', values: 0x9 2x20 }
      - { series: 'plantrace_alerts_total{instance="a", rule="protected-path", severity="high"}', values: 0+1x30 }
    alert_rule_test:
      - { eval_time: 9m, alertname: PlantraceExfiltration }
      - eval_time: 10m
        alertname: PlantraceExfiltration
        exp_alerts:
          - exp_labels: { rule: canary-leak, severity: critical }
            exp_annotations:
              summary: An agent leaked data (canary-leak)
              description: Open the alert queue for the session, and rotate any secret that left.
      - { eval_time: 16m, alertname: PlantraceExfiltration }

  - name: a counter born at 1 fires once, and a failed scrape does not make it fire again
    interval: 1m
    input_series:
      - { series: 'plantrace_alerts_total{instance="a", rule="data-exfiltration"}', values: _x10 1x10 stale _x9 1x20 }
    promql_expr_test:
      - expr: &leaks count(ALERTS{alertname="PlantraceExfiltration"})
        eval_time: 10m
        exp_samples: &one [{ value: 1 }]
      - { expr: 'max_over_time(ALERTS{alertname="PlantraceExfiltration"}[30m])', eval_time: 46m }

  - name: a restart that brings a counter back at its old value fires
    interval: 1m
    input_series:
      - { series: 'plantrace_alerts_total{instance="a", rule="secret-exfiltration"}', values: 1x40 }
      - { series: 'process_start_time_seconds{instance="a"}', values: 0x19 1190x20 }
    promql_expr_test:
      - { expr: *leaks, eval_time: 19m }
      - { expr: *leaks, eval_time: 20m, exp_samples: *one }
      - { expr: *leaks, eval_time: 26m }

  - name: a leak while Prometheus was away fires when it is back
    interval: 1m
    input_series:
      - { series: 'plantrace_alerts_total{instance="a", rule="reply-exfiltration"}', values: 0x9 _x30 1x9 }
    promql_expr_test:
      - { expr: *leaks, eval_time: 40m, exp_samples: *one }

  - name: a healthy pipeline, busy or idle, fires nothing
    interval: 1m
    input_series:
      - { series: 'up{job="plantrace", instance="a"}', values: 1x60 }
      - { series: 'up{job="plantrace", instance="b"}', values: 1x20 0 0 1x37 }
      - { series: 'up{job="collector", instance="c"}', values: 1x60 }
      - { series: 'plantrace_store_up{instance="a"}', values: 1x20 0 1x38 }
      - { series: 'plantrace_kafka_consumer_up{instance="a"}', values: 0 1x59 }
      - { series: 'plantrace_kafka_lag_messages{instance="a", topic="t", partition="0"}', values: 6000x30 0x29 }
      - { series: 'plantrace_kafka_lag_messages{instance="b", topic="t", partition="0"}', values: 6000x30 0x29 }
      - { series: 'plantrace_spans_received_total{instance="a", transport="kafka"}', values: 0+100x30 3000x29 }
      - {
          series: 'plantrace_requests_refused_total{instance="a", transport="http", reason="overloaded"}',
          values: 0+1x60,
        }
      - { series: 'plantrace_sessions_total{instance="a", agent="mail"}', values: 0+100x60 }
      - { series: 'plantrace_blind_sessions_total{instance="a", agent="mail"}', values: 0+1x60 }
      - { series: 'plantrace_alerts_undelivered{instance="a", sink="slack"}', values: 0x9 1 1 0x48 }
      - { series: 'plantrace_alert_deliveries_total{instance="a", sink="slack", outcome="failed"}', values: 0x9 3x50 }
      - { series: 'otelcol_exporter_queue_size{instance="c"}', values: 500x30 0x29 }
      - { series: 'otelcol_exporter_queue_capacity{instance="c"}', values: 100000x60 }
      - { series: 'otelcol_exporter_sent_spans{instance="c"}', values: 0+100x30 3000x29 }
      - { series: 'otelcol_exporter_send_failed_spans{instance="c"}', values: 0x60 }
    promql_expr_test:
      - { expr: 'max_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 1h }

  - name: an analyzer in trouble
    interval: 1m
    input_series:
      - { series: 'up{job="plantrace", instance="a"}', values: 1x30 }
      - { series: 'up{job="plantrace", instance="b"}', values: 0x30 }
      - { series: 'plantrace_store_up{instance="a"}', values: 0x30 }
      - { series: 'plantrace_kafka_consumer_up{instance="a"}', values: 0x30 }
      - { series: 'plantrace_policy_last_reload_successful{instance="a"}', values: 0x30 }
      - { series: 'plantrace_backlog_sessions{instance="a"}', values: 6000x30 }
      - { series: 'plantrace_judge_questions_total{instance="a", outcome="capped"}', values: 0+1x30 }
      - { series: 'plantrace_judge_questions_total{instance="a", outcome="no"}', values: 0+1x30 }
      - { series: 'plantrace_analysis_failures_total{job="plantrace", instance="a"}', values: 0x28 1 1 }
      - { series: 'plantrace_sessions_total{instance="a", agent="mail"}', values: 0+2x30 }
      - { series: 'plantrace_blind_sessions_total{instance="a", agent="mail"}', values: 0+1x30 }
    promql_expr_test:
      - expr: &firing count by (alertname, agent, sink, topic, reason) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="PlantraceAnalyzerDown"}', value: 1 }
          - { labels: '{alertname="PlantraceStoreDown"}', value: 1 }
          - { labels: '{alertname="PlantraceConsumerDown"}', value: 1 }
          - { labels: '{alertname="PlantracePolicyBroken"}', value: 1 }
          - { labels: '{alertname="PlantraceBacklog"}', value: 1 }
          - { labels: '{alertname="PlantraceJudgeFailing"}', value: 1 }
          - { labels: '{alertname="PlantraceAnalysisFailed"}', value: 1 }
          - { labels: '{alertname="PlantraceBlindSessions", agent="mail"}', value: 1 }

  - name: analyzers that leave DNS, one after the other
    interval: 1m
    input_series:
      - { series: 'up{job="plantrace", instance="a"}', values: 1x19 stale }
      - { series: 'up{job="plantrace", instance="b"}', values: 1x9 stale }
    promql_expr_test:
      - { expr: *firing, eval_time: 16m, exp_samples: [{ labels: '{alertname="PlantraceAnalyzerDown"}', value: 1 }] }
      - { expr: *firing, eval_time: 23m, exp_samples: [{ labels: '{alertname="PlantraceNoAnalyzer"}', value: 1 }] }

  - name: refused spans, and sinks that fail, reject or miss an alert
    interval: 1m
    input_series:
      - &alive { series: 'up{job="plantrace", instance="a"}', values: 1x2000 }
      - { series: 'plantrace_requests_refused_total{transport="kafka", reason="too-large"}', values: _x9 1 1 }
      - { series: 'plantrace_spans_refused_total{transport="http", signal="traces"}', values: 0x8 4 4 }
      - { series: 'plantrace_alerts_undelivered{sink="slack"}', values: 1x10 }
      - { series: 'plantrace_alert_deliveries_total{sink="slack", outcome="failed"}', values: 0+1x10 }
      - { series: 'plantrace_alert_deliveries_total{sink="webhook", outcome="rejected"}', values: 0x8 1 1 }
      - { series: 'plantrace_alerts_expired_total{sink="slack"}', values: 0x8 2 2 }
      - { series: 'plantrace_alerts_expired_total{sink="webhook"}', values: 0x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="PlantraceSpansRefused", reason="too-large"}', value: 1 }
          - { labels: '{alertname="PlantraceSpansRefused"}', value: 1 }
          - { labels: '{alertname="PlantraceDeliveryFailing", sink="slack"}', value: 1 }
          - { labels: '{alertname="PlantraceDeliveryRejected", sink="webhook"}', value: 1 }
          - { labels: '{alertname="PlantraceAlertExpired", sink="slack"}', value: 1 }

  - name: a large lag fires, and so does a small one once nothing is consumed
    interval: 1m
    input_series:
      - *alive
      - { series: 'plantrace_kafka_lag_messages{topic="large", partition="0"}', values: 6000x40 }
      - { series: 'plantrace_kafka_lag_messages{topic="large", partition="1"}', values: 6000x40 }
      - { series: 'plantrace_kafka_lag_messages{topic="small", partition="0"}', values: 3x40 }
      - { series: 'plantrace_spans_received_total{transport="kafka"}', values: 0+10x20 200x19 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples: [&large { labels: '{alertname="PlantraceKafkaLag", topic="large"}', value: 1 }]
      - expr: *firing
        eval_time: 40m
        exp_samples: [*large, { labels: '{alertname="PlantraceKafkaLag", topic="small"}', value: 1 }]

  - name: a loss in Kafka fires, though it was found before the analyzer's first scrape
    interval: 1m
    input_series:
      - *alive
      - { series: 'plantrace_kafka_offsets_lost_total{topic="otlp_spans"}', values: _x9 3 3 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="PlantraceKafkaLoss", topic="otlp_spans"}', value: 1 }]

  - name: Collectors that are down, give up, refuse, retry in vain or fall behind
    interval: 1m
    input_series:
      - *alive
      - { series: 'up{job="collector", instance="down"}', values: 0x10 }
      - { series: 'otelcol_exporter_send_failed_spans{instance="spans"}', values: _x9 7 7 }
      - { series: 'otelcol_exporter_send_failed_log_records{instance="logs"}', values: 0x8 1 1 }
      - { series: 'otelcol_receiver_refused_spans{instance="full"}', values: _x9 7 7 }
      - { series: 'otelcol_exporter_queue_size{instance="retrying"}', values: 10x10 }
      - { series: 'otelcol_exporter_queue_size{instance="behind"}', values: 60x10 }
      - { series: 'otelcol_exporter_queue_capacity{instance="behind"}', values: 100x10 }
      - { series: 'otelcol_exporter_sent_spans{instance="behind"}', values: 0+5x10 }
    promql_expr_test:
      - expr: *firing
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="PlantraceCollectorDown"}', value: 1 }
          - { labels: '{alertname="PlantraceCollectorSendFailed"}', value: 2 }
          - { labels: '{alertname="PlantraceCollectorRefusing"}', value: 1 }
          - { labels: '{alertname="PlantraceCollectorStuck"}', value: 2 }

  - name: only an agent that worked around the clock, and that no analyzer sees, is silent
    interval: 5m
    input_series:
      - *alive
      - { series: 'plantrace_sessions_total{instance="a", agent="stopped"}', values: 0+1x168 168x30 }
      - {
          series: 'plantrace_agent_last_seen_timestamp_seconds{instance="a", agent="stopped"}',
          values: 0+300x168 stale,
        }
      - { series: 'plantrace_sessions_total{instance="a", agent="office"}', values: 0+1x96 96x100 }
      - {
          series: 'plantrace_agent_last_seen_timestamp_seconds{instance="a", agent="office"}',
          values: 0+300x96 28800x100,
        }
      - { series: 'plantrace_sessions_total{instance="a", agent="moved"}', values: 0+1x168 168x30 }
      - {
          series: 'plantrace_agent_last_seen_timestamp_seconds{instance="a", agent="moved"}',
          values: 0+300x168 50400x30,
        }
      - { series: 'plantrace_agent_last_seen_timestamp_seconds{instance="b", agent="moved"}', values: 0+300x200 }
    promql_expr_test:
      - { expr: *firing, eval_time: 14h55m }
      - expr: *firing
        eval_time: 15h5m
        exp_samples: [{ labels: '{alertname="PlantraceAgentSilent", agent="stopped"}', value: 1 }]
