// The Collector and Kafka against OTLP/HTTP, each into two analyzers on a new PostgreSQL database. Linux only.
// npm run bench:pipeline -- [TRACES.jsonl.gz] [POLICY]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import pg from "pg";
import { startApacheKafka } from "../test/pipeline/support/apache-kafka.js";
import { startCollector } from "../test/pipeline/support/collector.js";
import { startPostgres } from "../test/support/postgres.js";
import { lockShares } from "./pipeline/lock.js";
import { cpu, mainThreadCpu, peakMegabytes, sum } from "./pipeline/usage.js";
import { requests } from "./serve/corpus.js";
import { report, timed } from "./serve/figures.js";
import { type Server, withServer } from "./serve/server.js";

const [corpus = "../shared/corpus/dev.jsonl.gz", policy = join(corpus, "../policy.yaml")] = process.argv.slice(2);
const COPIES = 2;
const SENDERS = 4;
const GIVE_UP_MS = 900_000;

const lines = gunzipSync(readFileSync(corpus)).toString().trim().split("\n");
const resources = lines.flatMap((line) => JSON.parse(line).resourceSpans);
const spansPerCopy = sum(resources.flatMap(({ scopeSpans }) => scopeSpans.map(({ spans }) => spans.length)));
const spans = COPIES * spansPerCopy;
// One more copy goes first, to warm the compilers and fill the tables' first pages.
const [warmUp, ...copies] = Array.from({ length: 1 + COPIES }, (_, copy) => requests(lines, copy));
const measured = copies.flat();

/** A way for spans to reach the analyzers. */
interface Route {
  readonly transport: "http" | "kafka";
  readonly flags: string[];
  send(body: string, analyzer: Server): Promise<void>;
  /** Running totals of the programs on the way. */
  usage?(): Record<string, number>;
}

/** Until the analyzers have stored `total` spans since their start, and analyzed them. */
async function take(route: Route, analyzers: Server[], bodies: string[], total: number): Promise<void> {
  const waiting = bodies.values();
  const sender = async (_: unknown, at: number) => {
    for (const body of waiting) await route.send(body, analyzers[at % analyzers.length]);
  };
  await Promise.all(Array.from({ length: SENDERS }, sender));
  const series = `plantrace_spans_received_total{transport="${route.transport}",signal="traces"}`;
  const stored = async () => sum(await Promise.all(analyzers.map(async (each) => (await each.metric(series)) || 0)));
  for (const end = Date.now() + GIVE_UP_MS; (await stored()) < total; await setTimeout(250))
    if (Date.now() > end) throw new Error("not every span was stored");
  await analyzers[0].drained();
}

async function measure(route: Route, analyzers: Server[], client: pg.Client) {
  const row = async (text: string) => (await client.query(text)).rows[0];
  const { postmaster } = await row("select split_part(pg_read_file('postmaster.pid'), e'\\n', 1) postmaster");
  const usage = async (): Promise<Record<string, number>> => ({
    ...(await row(`select (select count(*) from sessions) sessions,
      pg_database_size(current_database()) "database, bytes", pg_current_wal_lsn() - '0/0' "write-ahead log, bytes"`)),
    "analyzers' main threads, µs": sum(analyzers.map(({ pid }) => mainThreadCpu(pid))),
    "analyzers' other threads, µs": sum(analyzers.map(({ pid }) => cpu(pid) - mainThreadCpu(pid))),
    "PostgreSQL, µs": cpu(postmaster),
    ...route.usage?.(),
  });

  await take(route, analyzers, warmUp, spansPerCopy);
  const before = await usage();
  const taking = timed(() => take(route, analyzers, measured, spansPerCopy + spans));
  const lock = await lockShares(client, taking);
  const rate = spans / (await taking);
  const { sessions, ...costs } = Object.fromEntries(
    Object.entries(await usage()).map(([name, after]) => [name, after - before[name]]),
  );

  const peak = Math.max(...analyzers.map(({ pid }) => peakMegabytes(pid)));
  console.log(`${route.transport}: ${spans} spans in ${sessions} sessions, ${Math.round(rate)} spans a second`);
  console.log(
    `  One had the store to itself ${percent(lock.held)} of the time; one awaited a lock ${percent(lock.awaited)}.`,
  );
  console.log(`  An analyzer's memory peaked at ${peak} MB. For each span:`);
  for (const [name, cost] of Object.entries(costs)) console.log(`${(cost / spans).toFixed(0).padStart(8)}  ${name}`);
  return { rate, lock };
}

const percent = (share: number) => `${Math.round(100 * share)}%`;

async function run(route: Route) {
  const store = await postgres.database();
  const flags = ["--store", store, "--policy", policy, ...route.flags];
  const client = new pg.Client(store);
  await client.connect();
  return withServer(flags, (first) => withServer(flags, (second) => measure(route, [first, second], client))).finally(
    () => client.end(),
  );
}

async function throughKafka() {
  const kafka = await startApacheKafka();
  const collector = await startCollector(kafka.brokers);
  return run({
    transport: "kafka",
    flags: ["--kafka", kafka.brokers],
    async send(body) {
      const status = await collector.post(body);
      if (status !== 200) throw new Error(`the Collector answered ${status}`);
    },
    usage: () => ({
      "Collector, µs": cpu(collector.pid()),
      "Kafka, µs": cpu(kafka.pid()),
      "Kafka's topic, bytes": kafka.bytes("otlp_spans"),
    }),
  }).finally(() => Promise.all([collector.remove(), kafka.remove()]));
}

const postgres = await startPostgres();
try {
  console.log(`A span is ${Math.round(Buffer.byteLength(measured.join("")) / spans)} bytes of OTLP/JSON.`);
  const http = await run({ transport: "http", flags: [], send: (body, analyzer) => analyzer.send(body) });
  const kafka = await throughKafka();
  report("the pipeline against HTTP", "time for the same spans", http.rate / kafka.rate, 2);
  report("the store's lock", "share of the pipeline's time", 100 * kafka.lock.held, 25, "%");
} finally {
  await postgres.remove();
}
