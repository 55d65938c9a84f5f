import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { alerted, leaked, patiently, received } from "../support/consuming.js";
import { filledIn, QUERIES, RULES } from "../support/deployment.js";
import { alertmanager, openAlertRows, prometheus, TOKENS } from "../support/monitoring.js";
import { receiver } from "../support/receiver.js";
import { leak, traces } from "../support/traffic.js";
import { startCollector } from "./support/collector.js";
import { LOG_REQUEST, sdkRequests, usePipeline } from "./support/pipeline.js";

const pipeline = usePipeline();
const node = (env: object, ...args: string[]) => promisify(execFile)(process.execPath, args, { env });

test("SDK spans over HTTP, and spans and logs over gRPC, give two analyzers the reports of `analyze`", async () => {
  const { collector, analyzer, members, send, agrees, consumed } = await pipeline();
  const [first, second, overHttp, copy] = await Promise.all([analyzer(), analyzer(), sdkRequests(20), receiver()]);
  await members(2);
  await send(overHttp);

  const agent = ["test/pipeline/support/otel-agent.mjs", `${Date.now() - 60_000}`];
  const grpc = { OTEL_EXPORTER_OTLP_PROTOCOL: "grpc", OTEL_EXPORTER_OTLP_ENDPOINT: collector.grpcUrl };
  const json = { OTEL_EXPORTER_OTLP_PROTOCOL: "http/json", OTEL_EXPORTER_OTLP_ENDPOINT: copy.url };
  const [{ stderr }] = await Promise.all([
    node({ ...collector.agentEnv, ...grpc }, ...agent),
    node({ ...json, OTEL_METRICS_EXPORTER: "none" }, ...agent),
  ]);
  expect(stderr).toBe("");

  const reports = await agrees(first, [...overHttp, ...copy.bodies()]);
  expect(reports).toHaveLength(21);
  expect(JSON.stringify(reports.find(({ session }) => session === "over-grpc"))).toContain("Summarize ticket 88");
  await consumed();
  for (const server of [first, second]) expect(await server.metric(received("traces"))).toBeGreaterThan(0);
  expect(await collector.metric("otelcol_receiver_accepted_metric_points")).toBeGreaterThan(0);
});

test("the Collector is healthy, wants the token, and drops metrics without a complaint", async () => {
  const { collector, kafka, group } = await pipeline();
  const gauge = { name: "tokens", gauge: { dataPoints: [{ asInt: "7" }] } };
  expect((await fetch(collector.healthUrl)).status).toBe(200);
  expect(await collector.post(leaked("c-1"), "traces", "guessed")).toBe(401);
  expect(await collector.post({ resourceMetrics: [{ scopeMetrics: [{ metrics: [gauge] }] }] }, "metrics")).toBe(200);
  expect((await kafka.positions(group)).filter(({ low, high }) => high > low)).toEqual([]);
  expect(collector.output()).not.toMatch(/\t(warn|error)\t/);
});

test("a tool result of 60 MB, which hardly compresses, gets through every hop", async () => {
  const { analyzer, send, consumed, flushed } = await pipeline();
  const spans = leak("padded");
  const { value } = spans[0].attributes.find(({ key }) => key === "gen_ai.tool.call.result");
  value.stringValue = `${randomBytes(45 * 2 ** 20).toString("base64")}\n${value.stringValue}`;
  const server = await analyzer();
  await send([traces(...spans)]);
  await alerted(server, "padded");
  await flushed();
  await consumed();
  expect(await server.metric(received("traces"))).toBe(spans.length);
});

test("reads each of the Collector's codecs", async () => {
  const { kafka, analyzer } = await pipeline();
  const codecs = ["none", "gzip", "snappy", "lz4", "zstd"];
  const server = await analyzer();
  for (const compression of codecs) {
    const collector = await startCollector(kafka.brokers, { producer: { compression } });
    await collector.post(leaked(compression));
    await alerted(server, compression).finally(collector.remove);
  }
});

test("the manual's command rewinds the group, so that Kafka fills a store that was restored", async () => {
  const { kafka, postgres, analyzer, send, agrees, consumed, members } = await pipeline({ group: "plantrace" });
  const requests = ["c-1", "c-2", "c-3"].map(leaked);
  const before = await analyzer();
  await send(requests);
  await agrees(before, requests);
  await consumed();
  expect(await before.stop()).toBe(0);
  await members(0);

  const manual = readFileSync("docs/operations.md", "utf8");
  const [, rewind] = /^docker compose exec kafka (.*\n.*--reset-offsets.*)/m.exec(manual);
  await kafka.shell(rewind);
  await alerted(await analyzer(["--store", await postgres.database()]), "c-1", "c-2", "c-3");
});

test("every panel, and every metric of the Collector in a rule, has data, and nothing is counted twice", async () => {
  const { kafka, collector, failingCollector, analyzer, members, send } = await pipeline();
  const manager = await alertmanager((await receiver()).url);
  const servers = await Promise.all([1, 2].map(() => analyzer(["--alertmanager", manager, "--idle", "3s"], TOKENS)));
  const analyzers = servers.map(({ url }) => url);
  // A Collector has no count of failures before its first.
  const failing = await failingCollector();
  const collectors = [collector.metricsUrl, failing.metricsUrl];
  const ask = await prometheus({ alertmanager: manager, analyzers, collectors });
  const values = async (title: string) => {
    const { expr } = QUERIES.findLast((query) => query.title === title);
    return (await ask(filledIn(expr))).map(({ value }) => value);
  };
  await members(2);
  await patiently(async () => expect(await values("Consumers")).toEqual([2]));

  for (const name of ["all", "drifting-agent"]) await node(collector.agentEnv, `dist/examples/${name}.js`);
  const [orphan] = leak("c-2");
  await send([traces(orphan)]);
  await collector.post(LOG_REQUEST, "logs");
  await kafka.produce("otlp_spans", "not OTLP");

  await patiently(async () => {
    const unfit = [];
    for (const { title, expr, legendFormat } of QUERIES) {
      const named = [...legendFormat.matchAll(/{{(\w+)}}/g)].map(([, label]) => label);
      const series = (await ask(filledIn(expr, { interval: "5m" }))).filter(({ value }) => Number.isFinite(value));
      if (!series.some(({ labels }) => named.every((label) => labels[label]))) unfit.push(`${title}: ${expr}`);
    }
    for (const name of new Set(RULES.flatMap(({ expr }) => expr.match(/otelcol_\w+/g) ?? [])))
      if ((await ask(name)).length === 0) unfit.push(name);
    expect(unfit).toEqual([]);
  });

  await patiently(async () => {
    const critical = (await openAlertRows(manager)).filter(({ Severity }) => Severity === "critical");
    expect(critical).not.toEqual([]);
    expect(await values("Open, critical")).toEqual([critical.length]);
    expect(await values("Analyzers")).toEqual([2]);
    const { expr } = QUERIES.find(({ title }) => title === "Sessions by verdict");
    const verdicts = await ask(filledIn(expr, { agent: "coding-agent", interval: "1h" }));
    expect(verdicts.reduce((sum, { value }) => sum + value, 0)).toBe(2);
  });
});
