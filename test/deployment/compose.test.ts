import { readFileSync } from "node:fs";
import { Command } from "commander";
import { describe, expect, test } from "vitest";
import { register } from "../../src/cli/serve.js";
import { MAX_BATCH_BYTES } from "../../src/ingest/kafka/codecs.js";
import { MAX_MESSAGE_BYTES } from "../../src/model/limits.js";
import { yamlOf } from "../support/deployment.js";

const collector = yamlOf("collector-config/config.yaml");
const { services } = yamlOf("docker-compose.yml");
const { kafka: exporter } = collector.exporters;
const topicsScript = services.topics.command.at(-1);

const program = new Command();
register(program);
const [serve] = program.commands;

describe("one message limit", () => {
  test("both receivers take what an analyzer takes", () => {
    const { grpc, http } = collector.receivers.otlp.protocols;
    expect(grpc.max_recv_msg_size_mib * 2 ** 20).toBe(MAX_MESSAGE_BYTES);
    expect(http.max_request_body_size).toBe(MAX_MESSAGE_BYTES);
  });

  test("producer, broker, topics and consumer allow the same room for framing on top", () => {
    const { KAFKA_MESSAGE_MAX_BYTES, KAFKA_REPLICA_FETCH_MAX_BYTES } = services.kafka.environment;
    const limits = [KAFKA_MESSAGE_MAX_BYTES, KAFKA_REPLICA_FETCH_MAX_BYTES, services.topics.environment.MESSAGE_LIMIT];
    expect(new Set([exporter.producer.max_message_bytes, ...limits])).toEqual(new Set([MAX_BATCH_BYTES]));
    expect(topicsScript).toContain('max.message.bytes="$$MESSAGE_LIMIT"');
    expect(MAX_BATCH_BYTES).toBeGreaterThan(MAX_MESSAGE_BYTES);
    // The default of the broker's `socket.request.max.bytes` and the producer's `max_broker_write_bytes`.
    expect(MAX_BATCH_BYTES).toBeLessThan(100 * 2 ** 20);
  });

  test("the Collector neither merges requests nor samples them", () => {
    const straight = { receivers: ["otlp"], processors: ["memory_limiter"], exporters: ["kafka"] };
    const dropped = { receivers: ["otlp"], exporters: ["nop"] };
    expect(collector.service.pipelines).toEqual({ traces: straight, logs: straight, metrics: dropped });
    expect(exporter.sending_queue).not.toHaveProperty("batch");
  });
});

test("the topics that are created are those that the Collector writes and the analyzers use", () => {
  const created = [...topicsScript.matchAll(/^create (\S+)/gm)].map(([, name]) => name);
  const { kafkaTopic, kafkaDeadLetterTopic } = serve.opts();
  expect([exporter.traces.topic, exporter.logs.topic]).toEqual(kafkaTopic);
  expect(created).toEqual([...kafkaTopic, kafkaDeadLetterTopic]);
});

test("the Collector retries for ever from a queue on a volume that was given to its user", () => {
  expect(exporter.retry_on_failure.max_elapsed_time).toBe("0s");
  expect(collector.service.extensions).toContain(exporter.sending_queue.storage);
  const { directory } = collector.extensions[exporter.sending_queue.storage];
  expect(services.collector.volumes).toContain(`collector-queue:${directory}`);
  expect(services.setup.volumes).toContain("collector-queue:/queue");
  expect(services.setup.command.at(-1)).toContain("chown 10001:10001 /queue");
});

test("the analyzers get only variables that `serve` reads", () => {
  const given = Object.keys(services.analyzer.environment).filter((name) => name.startsWith("PLANTRACE_"));
  const read = [...serve.options.map((option) => option.envVar), "PLANTRACE_JUDGE_KEY"];
  expect(read).toEqual(expect.arrayContaining(given));
});

test("Prometheus looks up the name that all analyzers share", () => {
  const [{ dns_sd_configs }] = yamlOf("dashboards/prometheus/prometheus.yml").scrape_configs;
  for (const { networks } of [services.web, services.analyzer])
    expect(networks.default.aliases).toEqual(dns_sd_configs[0].names);
});

test("the images of the Collector and Kafka are the releases that test/pipeline builds", () => {
  const program = (path: string) => readFileSync(`test/pipeline/programs/${path}`, "utf8");
  const [collector, kafka] = [services.collector, services.kafka].map(({ image }) => image.split(":")[1]);
  const releases = program("collector/go.mod").match(/(?<=collector\S* v)0\.\S+/g);
  expect(new Set(releases)).toEqual(new Set([collector]));
  expect(program("kafka/pom.xml")).toContain(`<kafka.version>${kafka}<`);
});

test("images are pinned, ports are on loopback, and what keeps running has a health check", () => {
  const bases = [...readFileSync("Dockerfile", "utf8").matchAll(/^FROM (\S+)/gm)].map(([, image]) => image);
  const images = Object.values(services).flatMap(({ image }) => image ?? bases);
  for (const image of images) expect(image).toMatch(/:v?\d+\.\d+/);
  for (const [name, { image, ports = [], restart, healthcheck }] of Object.entries(services)) {
    for (const port of ports) expect(port).toMatch(/^127\.0\.0\.1:/);
    if (image && restart) expect(healthcheck?.test, name).toBeDefined();
  }
});
