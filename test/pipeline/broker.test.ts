import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import kafkajs from "kafkajs";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openBroker } from "../../src/ingest/kafka/kafkajs.js";
import { MAX_MESSAGE_BYTES } from "../../src/model/limits.js";
import { alerted, complained, leaked, patiently, ready, refused } from "../support/consuming.js";
import { QUICK_GROUP, startKafka } from "../support/kafka.js";
import { rawSpan, stringAttributes } from "../support/otlp.js";
import { startPostgres } from "../support/postgres.js";
import { serve } from "../support/serve.js";
import { SECRET, savedAs } from "../support/traffic.js";
import { startApacheKafka } from "./support/apache-kafka.js";

const PASSWORD = "correct-horse-7731";
const folder = mkdtempSync(join(tmpdir(), "plantrace-certificates-"));

function certificate(name: string) {
  const [cert, key, both] = ["cert", "key", "both"].map((part) => join(folder, `${name}-${part}.pem`));
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test";
  const rest = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key];
  execFileSync("openssl", [...request.split(" "), ...rest], { stdio: "ignore" });
  writeFileSync(both, `${readFileSync(key)}${readFileSync(cert)}`);
  return { cert, key, both };
}
const [server, client] = [certificate("broker"), certificate("client")];

let broker: Awaited<ReturnType<typeof startApacheKafka>>;
let kafka: Awaited<ReturnType<typeof startKafka>>;
beforeAll(async () => {
  const scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;";
  const plain = `org.apache.kafka.common.security.plain.PlainLoginModule required user_analyzer="${PASSWORD}";`;
  broker = await startApacheKafka({
    listeners: { SECURE: "SASL_SSL" },
    settings: {
      "ssl.keystore.type": "PEM",
      "ssl.keystore.location": server.both,
      "ssl.truststore.type": "PEM",
      "ssl.truststore.location": client.cert,
      "listener.name.secure.ssl.client.auth": "required",
      "listener.name.secure.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
      "listener.name.secure.plain.sasl.jaas.config": plain,
      "listener.name.secure.scram-sha-256.sasl.jaas.config": scram,
      "listener.name.secure.scram-sha-512.sasl.jaas.config": scram,
      "transaction.state.log.num.partitions": "1",
      "transaction.state.log.replication.factor": "1",
      "transaction.state.log.min.isr": "1",
    },
    formatFlags: [256, 512].flatMap((bits) => [
      "--add-scram",
      `SCRAM-SHA-${bits}=[name=analyzer,password=${PASSWORD}]`,
    ]),
  });
  kafka = await startKafka(broker.brokers);
});
afterAll(async () => {
  await kafka?.remove();
  await broker?.remove();
  rmSync(folder, { recursive: true });
});

test("reads every codec as the broker's own Java writes it", async () => {
  const codecs = ["uncompressed", "gzip", "snappy", "lz4", "zstd"];
  const topics = [];
  for (const codec of codecs) {
    const topic = await kafka.topic(undefined, { "compression.type": codec });
    // The padding makes each codec use several blocks.
    await kafka.producer.send({ topic, messages: [{ value: JSON.stringify(leaked(codec)).padEnd(300_000) }] });
    topics.push(topic);
  }
  await alerted(await serve([...(await kafka.pipeline()).flags, "--kafka-topic", `${topics}`]), ...codecs);
});

test("a message that is bad, too large, or inflates or expands past a limit is dead-lettered, and blocks nothing", async () => {
  const { flags, spans, dead, send, committed } = await kafka.pipeline();
  const gzipped = (value: Buffer) =>
    kafka.producer.send({
      topic: spans,
      compression: kafkajs.CompressionTypes.GZIP,
      messages: [{ value, partition: 0 }],
    });
  const resource = { attributes: stringAttributes({ note: "x".repeat(500_000) }) };
  const many = Array.from({ length: 5000 }, () => rawSpan({ spanId: randomBytes(8).toString("hex") }));
  await send(leaked("before"));
  await send(`{"key": ${SECRET}`);
  await gzipped(Buffer.alloc(MAX_MESSAGE_BYTES + 1));
  await gzipped(Buffer.alloc(2 * MAX_MESSAGE_BYTES));
  await send({ resourceSpans: [{ resource, scopeSpans: [{ spans: many }] }] });
  await send(leaked("after"));

  const analyzer = await serve(flags, { env: { NODE_OPTIONS: "--max-old-space-size=512" } });
  await alerted(analyzer, "before", "after");
  await patiently(async () => expect(await committed()).toBe(6));
  const letters = (await kafka.read(dead)).map(({ headers }) => [
    headers["plantrace-offset"],
    headers["plantrace-reason"],
  ]);
  expect(letters.sort()).toEqual([
    ["1", "not valid JSON: unexpected `s`"],
    ...["2", "3", "4"].map((offset) => [offset, expect.stringContaining("the limit of")]),
  ]);
  for (const reason of ["malformed", "too-large"]) expect(await analyzer.metric(refused(reason))).toBe(2);
  expect(analyzer.output.stderr).not.toContain(SECRET);
});

test("reads committed transactions only, and resumes in the middle of a record batch", async () => {
  const { flags, group, spans } = await kafka.pipeline();
  const producer = broker.client.producer({ transactionalId: "agent" });
  await producer.connect();
  onTestFinished(() => producer.disconnect());
  for (const [end, ...sessions] of [
    ["commit", "read-before", "unread"],
    ["abort", "aborted"],
    ["commit", "last"],
  ]) {
    const transaction = await producer.transaction();
    const messages = sessions.map((session) => ({ partition: 0, value: JSON.stringify(leaked(session)) }));
    await transaction.send({ topic: spans, messages });
    await transaction[end]();
  }
  await broker.shell(`/opt/kafka/bin/kafka-consumer-groups.sh --bootstrap-server kafka:9092 --group ${group} \
    --topic ${spans}:0 --reset-offsets --to-offset 1 --execute`);
  const analyzer = await serve(flags);
  await alerted(analyzer, "unread", "last");
  expect((await analyzer.get("/api/sessions")).items).toHaveLength(2);
});

describe("what kafkajs does not do by itself", () => {
  test("an idle connection sets no timers", async () => {
    const { group, spans } = await kafka.pipeline();
    const idle = openBroker({ brokers: [broker.brokers] }, { debug() {}, warn() {} });
    onTestFinished(idle.close);
    await idle.positions(group, [spans]);
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    await sleep(500);
    expect(timers.mock.calls.length).toBeLessThan(10);
  });

  test("a write that outlasts the group's session costs no place in the group, and is committed only after", async () => {
    const [{ flags, send, committed }, postgres] = await Promise.all([kafka.pipeline(), startPostgres()]);
    onTestFinished(postgres.remove);
    const store = await postgres.database();
    const analyzer = await serve([...flags, "--store", store, "--log-level", "debug"], { env: QUICK_GROUP });
    await ready(analyzer);
    const blocker = new pg.Client(store);
    await blocker.connect();
    await blocker.query("begin; lock table records in exclusive mode");
    await send(leaked("c-1"));
    // Half as long again as the session.
    await sleep(9000);
    expect(await committed()).toBe(0);
    await blocker.end();
    await patiently(async () => expect([await committed(), analyzer.alerts().length]).toEqual([1, 1]));
    expect(analyzer.logs().filter(({ msg }) => msg.includes("has joined the group"))).toHaveLength(1);
  });

  test("a missing dead-letter topic is counted, and holds up neither spans nor the alerts topic", async () => {
    const { flags, alerts, send } = await kafka.pipeline();
    await send("junk");
    await send(leaked("c-1"));
    const analyzer = await serve([...flags, "--kafka-dead-letter-topic", "missing", "--kafka-alerts-topic", alerts]);
    await patiently(async () => expect(await kafka.read(alerts)).toHaveLength(1));
    await patiently(async () =>
      expect(await analyzer.metric('plantrace_kafka_dead_letters_total{outcome="lost"}')).toBe(1),
    );
  });

  test("a frozen broker shows in readiness, and does not hold up SIGTERM", async () => {
    const { flags, alerts } = await kafka.pipeline();
    const analyzer = await serve([...flags, "--kafka-alerts-topic", alerts]);
    await ready(analyzer);
    process.kill(broker.pid(), "SIGSTOP");
    onTestFinished(() => void process.kill(broker.pid(), "SIGCONT"));
    await analyzer.send(leaked("c-1"));
    await alerted(analyzer, "c-1");
    await ready(analyzer, 503);
    expect(await Promise.race([analyzer.stop(), sleep(20_000, "still running", { ref: false })])).toBe(0);
  });
});

describe("with TLS, a client certificate and SASL", () => {
  const secured = () => ({
    PLANTRACE_KAFKA_CA: server.cert,
    PLANTRACE_KAFKA_CERT: client.cert,
    PLANTRACE_KAFKA_KEY: client.key,
    PLANTRACE_KAFKA_SASL: "scram-sha-512",
    PLANTRACE_KAFKA_USERNAME: "analyzer",
    PLANTRACE_KAFKA_PASSWORD_FILE: savedAs("password", `${PASSWORD}\r\n`),
  });

  test.each(["PLAIN", "scram-sha-256", "scram-sha-512"])(
    "%s consumes and produces, and logs no password",
    async (sasl) => {
      const { flags, alerts, send } = await kafka.pipeline(broker.addresses.SECURE);
      await send(leaked("c-1"));
      const env = { ...secured(), PLANTRACE_KAFKA_SASL: sasl, PLANTRACE_LOG_LEVEL: "debug" };
      const analyzer = await serve([...flags, "--kafka-alerts-topic", alerts], { env });
      await patiently(async () => expect(await kafka.read(alerts)).toHaveLength(1));
      expect(analyzer.output.stderr).not.toContain(PASSWORD);
    },
  );

  test.each([
    [/invalid credentials/, { PLANTRACE_KAFKA_PASSWORD_FILE: "", PLANTRACE_KAFKA_PASSWORD: `${PASSWORD}!` }],
    [/self-signed certificate/, { PLANTRACE_KAFKA_CA: "", PLANTRACE_KAFKA_TLS: "true" }],
    [/certificate/, { PLANTRACE_KAFKA_CERT: "", PLANTRACE_KAFKA_KEY: "" }],
  ])("is not ready, and says %s", async (reason, changed) => {
    const { flags } = await kafka.pipeline(broker.addresses.SECURE);
    const analyzer = await serve(flags, { env: { ...secured(), ...changed } });
    await complained(analyzer, reason);
    await ready(analyzer, 503);
    expect(analyzer.output.stderr).not.toContain(PASSWORD);
  });
});
