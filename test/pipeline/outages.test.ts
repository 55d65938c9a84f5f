import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { alerted, complained, leaked, patiently, ready, received, refused } from "../support/consuming.js";
import { RULES } from "../support/deployment.js";
import { alertmanager, prometheus } from "../support/monitoring.js";
import { query } from "../support/postgres.js";
import { receiver } from "../support/receiver.js";
import { sdkRequests, usePipeline } from "./support/pipeline.js";

const pipeline = usePipeline();

/** Prometheus and Alertmanager on the shipped files. */
async function monitored({ analyzers = [], collectors = [] }) {
  const manager = await alertmanager((await receiver()).url);
  const ask = await prometheus({ alertmanager: manager, analyzers, collectors });
  return {
    /** Until Alertmanager has the rule's alert. */
    fires: (rule: string) =>
      patiently(async () => {
        const alerts = await (await fetch(`${manager}/api/v2/alerts`)).json();
        expect(alerts.map(({ labels }) => labels.alertname)).toContain(rule);
      }),
    /** Until the rule's query has a result, for a rule that then waits for minutes. */
    holds: (rule: string) =>
      patiently(async () => expect(await ask(RULES.find(({ alert }) => alert === rule).expr)).not.toEqual([])),
  };
}

// First, since a broker that is killed soon after its topics were emptied comes back with their old messages.
test("a Collector whose queue is full refuses and alerts, and when killed keeps all that it accepted", async () => {
  // The shipped 4 GiB would take too long to fill.
  const { kafka, collector, analyzer, agrees } = await pipeline({
    exporter: { sending_queue: { queue_size: 20_000 } },
  });
  const { fires } = await monitored({ collectors: [collector.metricsUrl] });
  await kafka.stop("SIGKILL");
  const accepted = [];
  let status = 200;
  while (status === 200) {
    const request = leaked(`c-${accepted.length}`);
    status = await collector.post(request);
    if (status === 200) accepted.push(request);
  }
  expect(status).toBe(503);
  await fires("PlantraceCollectorRefusing");

  await collector.stop("SIGKILL");
  await kafka.start();
  await collector.start();
  await agrees(await analyzer(), accepted);
});

test("Kafka stops for a while, and the Collector is killed with its queue waiting", async () => {
  const { kafka, collector, analyzer, members, send, agrees, flushed } = await pipeline();
  await kafka.create("alerts");
  const sink = ["--kafka-alerts-topic", "alerts"];
  const [early, requests] = await Promise.all([analyzer(sink), sdkRequests(12)]);
  await members(1);
  await send(requests.slice(0, 10));
  await flushed();

  await kafka.stop();
  await send(requests.slice(10, 25));
  const late = await analyzer(sink);
  await complained(late, /ECONNREFUSED/);
  for (const server of [early, late]) await ready(server, 503);
  const direct = leaked("over-http");
  await late.send(direct);
  await collector.stop("SIGKILL");
  await collector.start();
  await send(requests.slice(25));
  await (await monitored({ collectors: [collector.metricsUrl] })).holds("PlantraceCollectorStuck");

  await kafka.start();
  const reports = await agrees(early, [...requests, direct]);
  for (const server of [early, late]) await ready(server);
  const leaks = reports.filter(({ alert }) => alert).map(({ session }) => session);
  await patiently(async () => {
    const sent = (await kafka.read("alerts")).map(({ value }) => JSON.parse(value).session);
    expect(sent).toEqual(expect.arrayContaining(leaks));
  });
});

test("spans that Kafka refuses for good raise an alert", async () => {
  const collector = await (await pipeline()).failingCollector();
  await (await monitored({ collectors: [collector.metricsUrl] })).fires("PlantraceCollectorSendFailed");
  await patiently(async () => expect(await collector.metric("otelcol_exporter_send_failed_log_records")).toBe(1));
});

test("an analyzer is killed in the middle of a batch, and then the database crashes", async () => {
  const { postgres, store, analyzer, members, send, agrees, consumed } = await pipeline();
  const [doomed, requests] = await Promise.all([analyzer(), sdkRequests(12)]);
  await members(1);
  await send(requests.slice(0, 10));
  await consumed();

  const blocker = new pg.Client(store);
  await blocker.connect();
  await blocker.query("begin; lock table records in exclusive mode");
  await send(requests.slice(10, 25));
  const blocked = "select 1 from pg_locks where relation = 'records'::regclass and not granted";
  await patiently(async () => expect(await query(store, blocked)).not.toEqual([]));
  await doomed.stop("SIGKILL");
  await blocker.end();

  const survivor = await analyzer();
  await consumed();
  await postgres.stop("immediate");
  await send(requests.slice(25));
  await patiently(async () => expect(await survivor.metric(refused("store"))).toBeGreaterThan(0));
  await postgres.start();
  await agrees(survivor, requests);
  await consumed();
});

test("the group rebalances while spans flow: one analyzer joins, one freezes and wakes, one leaves", async () => {
  const { analyzer, members, send, agrees, consumed } = await pipeline();
  const [first, requests] = await Promise.all([analyzer(), sdkRequests(30)]);
  await members(1);
  const [second] = await Promise.all([analyzer(), send(requests.slice(0, 15))]);
  await Promise.all([members(2), send(requests.slice(15, 30))]);
  await send(requests.slice(30, 50));
  await patiently(async () => expect(await second.metric(received("traces"))).toBeGreaterThan(0));

  onTestFinished(() => void second.child.kill("SIGCONT"));
  await send(requests.slice(50, 60));
  second.child.kill("SIGSTOP");
  await Promise.all([members(1), send(requests.slice(60, 70))]);
  second.child.kill("SIGCONT");
  await Promise.all([members(2), send(requests.slice(70, 80))]);

  const [status] = await Promise.all([first.stop(), send(requests.slice(80))]);
  expect(status).toBe(0);
  await agrees(second, requests);
  await consumed();
});

test("retention passes a stopped group, even where it had read nothing yet: an alert, and the rest is read", async () => {
  const { kafka, group, analyzer, send, flushed, consumed } = await pipeline();
  const before = await analyzer();
  await consumed();
  expect(await before.stop()).toBe(0);
  expect(before.logs().filter(({ level }) => level === "error")).toEqual([]);
  await send([leaked("expired")]);
  await flushed();

  const retain = (ms: number) =>
    kafka.shell(`/opt/kafka/bin/kafka-configs.sh --bootstrap-server kafka:9092 --alter --topic otlp_spans \
      --add-config retention.ms=${ms}`);
  await retain(1);
  await patiently(async () =>
    expect((await kafka.positions(group)).filter(({ committed, low }) => committed < low)).toHaveLength(1),
  );
  await retain(86_400_000);
  await send([leaked("kept")]);

  const after = await analyzer();
  await alerted(after, "kept");
  await (await monitored({ analyzers: [after.url] })).fires("PlantraceKafkaLoss");
  await consumed();
  expect(await after.metric('plantrace_kafka_offsets_lost_total{topic="otlp_spans"}')).toBe(1);
  expect(after.logs().filter(({ level }) => level === "error")).toMatchObject([{ topic: "otlp_spans" }]);
});
