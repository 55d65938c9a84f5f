import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import kafkajs from "kafkajs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { MAX_MESSAGE_BYTES } from "../../src/model/limits.js";
import { alerted, leaked, received, refused } from "../support/consuming.js";
import { QUICK_GROUP, startKafka } from "../support/kafka.js";
import { protobufLog, protobufRequest } from "../support/otlp.js";
import { eventually, serve } from "../support/serve.js";
import { analyzed, SECRET } from "../support/traffic.js";

const UP = "plantrace_kafka_consumer_up";
const fixture = (name: string) => readFileSync(`test/fixtures/frameworks/${name}`);

let kafka: Awaited<ReturnType<typeof startKafka>>;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka.remove());

test("reads the Collector's two topics from their start, commits, and resumes after a clean stop", async () => {
  const [spans, logs] = [await kafka.topic("otlp_spans"), await kafka.topic("otlp_logs")];
  const request = leaked("c-1");
  await kafka.compressed(spans, "none", [JSON.stringify(request)]);
  await kafka.compressed(logs, "none", [protobufRequest(protobufLog())]);
  const flags = ["--kafka", kafka.brokers, "--kafka-group", await kafka.topic()];
  const first = await serve(flags, { env: QUICK_GROUP });
  await alerted(first, "c-1");
  expect([await first.get("/api/sessions/c-1")]).toEqual(await analyzed([request]));
  await eventually(async () => expect(await first.metric(received("logs"))).toBe(1));
  expect(await first.stop()).toBe(0);
  expect(first.logs().filter(({ level }) => level !== "info")).toEqual([]);

  await kafka.compressed(spans, "none", [JSON.stringify(leaked("c-2"))]);
  const second = await serve(flags, { env: QUICK_GROUP });
  await alerted(second, "c-2");
  expect((await second.get("/api/sessions")).items.map(({ session }) => session)).toEqual(["c-2"]);
});

test("reads every codec, in both encodings and of both signals, from one topic of any name", async () => {
  const { flags, spans, committed } = await kafka.pipeline();
  const codecs = ["none", "gzip", "snappy", "lz4", "zstd"];
  const protobuf = fixture("vercel-ai-v7.attack.pb");
  const jsonLogs = `${fixture("openai-otel-chat.attack.logs.jsonl")}`.split("\n")[0];
  for (const codec of codecs) {
    // The padding makes each codec use several blocks.
    const json = `\n${JSON.stringify(leaked(codec))}${" ".repeat(300_000)}`;
    await kafka.compressed(spans, codec, [json, protobuf, jsonLogs, protobufRequest(protobufLog())]);
  }
  const server = await serve(flags);
  await alerted(server, ...codecs);
  await eventually(async () => expect(await committed()).toBe(4 * codecs.length));

  const direct = await serve();
  await direct.send(leaked("c-1"));
  await direct.post("/v1/traces", protobuf, { "content-type": "application/x-protobuf" });
  await direct.send(jsonLogs, "logs");
  await direct.post("/v1/logs", protobufRequest(protobufLog()), { "content-type": "application/x-protobuf" });
  for (const signal of ["traces", "logs"]) {
    const once = await direct.metric(received(signal).replace("kafka", "http"));
    expect(await server.metric(received(signal))).toBe(codecs.length * once);
  }
});

test("what cannot be decoded or inflated goes to the dead-letter topic with its reason, and blocks nothing", async () => {
  const { flags, spans, dead, send, committed } = await kafka.pipeline();
  await send(`{"key": ${SECRET}`);
  await send(Buffer.from([0x0a, 0x70, 0x12]));
  await send("");
  const bomb = gzipSync(Buffer.alloc(2 * MAX_MESSAGE_BYTES));
  // A real broker would refuse these, but its disk can damage a batch later.
  const batches = process.env.PLANTRACE_TEST_KAFKA ? [] : [bomb, Buffer.from("not gzip"), gzipSync("no records")];
  for (const batch of batches) {
    kafkajs.CompressionCodecs[kafkajs.CompressionTypes.GZIP] = () => ({ compress: async () => batch });
    const messages = ["a", "b"].map((value) => ({ value, partition: 0 }));
    await kafka.producer.send({ topic: spans, compression: kafkajs.CompressionTypes.GZIP, messages });
  }
  await send(leaked("c-1"));

  const server = await serve([...flags, "--log-level", "debug"]);
  await alerted(server, "c-1");
  await eventually(async () => expect(await committed()).toBe(4 + 2 * batches.length));
  const letters = (await kafka.read(dead)).sort(
    (a, b) => a.headers["plantrace-offset"] - b.headers["plantrace-offset"],
  );
  expect(letters[0]).toEqual({
    key: null,
    value: `{"key": ${SECRET}`,
    headers: {
      "plantrace-reason": "not valid JSON: unexpected `s`",
      "plantrace-topic": spans,
      "plantrace-partition": "0",
      "plantrace-offset": "0",
    },
  });
  const [tooLarge, damaged] = ["larger than the limit of 64 MB; export smaller batches", "its record batch is damaged"];
  expect(letters.slice(1).map(({ headers }) => headers["plantrace-reason"])).toEqual([
    "not valid OTLP protobuf: it ends too early, as if cut off",
    ...(batches.length > 0 ? [tooLarge, damaged, damaged] : []),
  ]);
  expect(await server.metric('plantrace_kafka_dead_letters_total{outcome="written"}')).toBe(letters.length);
  expect(await server.metric(refused("too-large"))).toBe(batches.length > 0 ? 1 : 0);
  expect(server.output.stderr).not.toContain(SECRET);
});

test("a leak padded far beyond Kafka's usual megabyte still alerts", async () => {
  const { flags, spans } = await kafka.pipeline();
  const padded = JSON.stringify(leaked("c-1")).padEnd(MAX_MESSAGE_BYTES - 1024);
  await kafka.producer.send({ topic: spans, messages: [{ value: padded }] });
  await alerted(await serve(flags), "c-1");
});

test("while the store refuses writes nothing is committed or dead-lettered, and the lag shows it", async () => {
  const { flags, spans, dead, send, committed } = await kafka.pipeline();
  const server = await serve(flags);
  const lag = `plantrace_kafka_lag_messages{topic="${spans}",partition="2"}`;
  const store = new Database(join(server.cwd, "plantrace.db"));
  store.exec("create trigger full before insert on records begin select raise(abort, 'full'); end");
  await send(leaked("c-1"), 2);
  await send(leaked("c-2"), 2);
  await eventually(async () => expect(await server.metric(refused("store"))).toBeGreaterThan(1));
  await eventually(async () => expect(await server.metric(lag)).toBe(2));
  expect([await committed(), await server.metric(UP)]).toEqual([0, 1]);

  store.exec("drop trigger full").close();
  await alerted(server, "c-1", "c-2");
  await eventually(async () => expect([await committed(), await server.metric(lag)]).toEqual([2, 0]));
  expect(await kafka.read(dead)).toEqual([]);
});

test("SIGTERM while it joins the group ends it", async () => {
  const server = await serve((await kafka.pipeline()).flags);
  await sleep(500);
  expect(await Promise.race([server.stop(), sleep(10_000, "still running")])).toBe(0);
});
