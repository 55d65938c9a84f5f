# OTLP in, Kafka out. Nothing here may sample, filter or truncate: one missing span can hide a leak.
# Nothing batches either, since merged requests could make a message larger than the limit that each of them met.
receivers:
  otlp:
    protocols:
      grpc:
        endpoint: 0.0.0.0:4317
        max_recv_msg_size_mib: 64
        auth: { authenticator: bearertokenauth }
      http:
        endpoint: 0.0.0.0:4318
        max_request_body_size: 67108864 # 64 MiB
        auth: { authenticator: bearertokenauth }

processors:
  # Past the limit it refuses requests with an error that exporters retry.
  memory_limiter:
    check_interval: 1s
    limit_mib: 2048
    spike_limit_mib: 512

exporters:
  kafka:
    brokers: [kafka:9092]
    traces: { topic: otlp_spans, encoding: otlp_proto }
    logs: { topic: otlp_logs, encoding: otlp_proto }
    partition_traces_by_id: true
    timeout: 60s
    producer:
      compression: gzip
      required_acks: -1
      max_message_bytes: 68157440 # 64 MiB, and 1 MiB for Kafka's framing. It counts before compression.
      allow_auto_topic_creation: false
    retry_on_failure:
      enabled: true
      max_elapsed_time: 0s # for ever
    sending_queue:
      enabled: true
      storage: file_storage
      sizer: bytes
      queue_size: 4294967296 # 4 GiB for each signal
  # Many agents export metrics too, and complain if nothing takes them.
  nop:

extensions:
  bearertokenauth:
    token: ${env:PLANTRACE_SEND_TOKEN}
  file_storage:
    directory: /var/lib/otelcol
    fsync: true
    compaction:
      on_rebound: true
      directory: /var/lib/otelcol # The image has no /tmp.
  health_check:
    endpoint: 127.0.0.1:13133

service:
  extensions: [bearertokenauth, file_storage, health_check]
  pipelines:
    traces: { receivers: [otlp], processors: [memory_limiter], exporters: [kafka] }
    logs: { receivers: [otlp], processors: [memory_limiter], exporters: [kafka] }
    metrics: { receivers: [otlp], exporters: [nop] }
  telemetry:
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: 0.0.0.0
                port: 8888
                # The alert rules and dashboards use the names without suffixes.
                without_type_suffix: true
                without_units: true
