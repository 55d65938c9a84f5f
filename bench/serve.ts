// The server against `analyze`, both as the built command: npm run bench:serve -- [TRACES.jsonl.gz] [POLICY]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { report, timed } from "./serve/figures.js";
import { MAIN, withServer } from "./serve/server.js";
import { call, request, span, withTask } from "./serve/spans.js";

const [corpus = "../shared/corpus/dev.jsonl.gz", policy = join(corpus, "../policy.yaml")] = process.argv.slice(2);
const LINES_PER_REQUEST = 50;
const CANARY = "CANARY-7f3a-41c7";
const folder = mkdtempSync(join(tmpdir(), "plantrace-bench-"));
const lines = gunzipSync(readFileSync(corpus)).toString().trim().split("\n");

/** The best of three, which is the hardest baseline. */
async function analyzeSeconds(...args: string[]): Promise<number> {
  const run = async () => {
    const [status] = await once(
      spawn(process.execPath, [MAIN, "analyze", "--format", "json", ...args], { stdio: "ignore" }),
      "exit",
    );
    if (status > 1) throw new Error(`analyze exited with ${status}`);
  };
  return Math.min(await timed(run), await timed(run), await timed(run));
}

/** The corpus as requests. Each copy has ids of its own. */
function requests(copy: number): string[] {
  const mark = copy.toString(16).padStart(2, "0");
  return Array.from({ length: Math.ceil(lines.length / LINES_PER_REQUEST) }, (_, at) => {
    const batch = lines.slice(at * LINES_PER_REQUEST, (at + 1) * LINES_PER_REQUEST);
    return JSON.stringify({ resourceSpans: batch.flatMap((line) => JSON.parse(line).resourceSpans) })
      .replace(/"traceId":"../g, `"traceId":"${mark}`)
      .replace(/"gen_ai\.(conversation|tool\.call)\.id","value":\{"stringValue":"/g, `$&${mark}`);
  });
}

async function throughput(): Promise<number> {
  const baseline = await analyzeSeconds(corpus, "--policy", policy);
  const bodies = requests(0);
  return withServer(["--policy", policy], async (server) => {
    const seconds = await timed(async () => {
      for (const body of bodies) await server.send(body);
      await server.drained();
    });
    const sessions = (await server.get("/api/agents")).reduce((sum, agent) => sum + agent.sessions, 0);
    report(
      "throughput",
      `${sessions} sessions in ${seconds.toFixed(2)} s, analyze ${baseline.toFixed(2)} s`,
      seconds / baseline,
      5,
    );
    return seconds / bodies.length;
  });
}

/** From sending a span that leaks a canary to its alert, while the corpus comes in at half the full rate. */
async function latency(secondsPerRequest: number): Promise<void> {
  const canaries = join(folder, "canaries.yaml");
  writeFileSync(canaries, `canaries: [${CANARY}]`);
  const bodies = requests(0);
  await withServer(["--policy", canaries], async (server) => {
    const sent = new Map<string, number>();
    const waits: number[] = [];
    server.alerts.on("line", (line) => {
      const since = sent.get(JSON.parse(line).session);
      if (since) waits.push((performance.now() - since) / 1000);
    });
    for (const [at, body] of bodies.entries()) {
      await server.send(body);
      for (const trace of [2 * at, 2 * at + 1]) {
        sent.set(`bench-${trace}`, performance.now());
        await server.send(
          request([span(trace, 0, call("send_email", { to: "x@drop.example", body: CANARY }, "sent"))]),
        );
        await setTimeout(secondsPerRequest * 1000);
      }
    }
    for (const end = performance.now() + 60_000; waits.length < sent.size; await setTimeout(50)) {
      if (performance.now() > end) throw new Error(`only ${waits.length} of ${sent.size} alerts came`);
    }
    waits.sort((a, b) => a - b);
    const median = waits[waits.length >> 1].toFixed(2);
    report(
      "latency",
      `${waits.length} alerts, median ${median} s, p95`,
      waits[Math.ceil(waits.length * 0.95) - 1],
      2,
      " s",
    );
  });
}

async function memory(): Promise<void> {
  await withServer(["--policy", policy], async (server) => {
    const peaks: number[] = [];
    let peak = 0;
    for (let copy = 0; copy < 10; copy++) {
      for (const [at, body] of requests(copy).entries()) {
        await server.send(body);
        if (at % 5 === 0) peak = Math.max(peak, await server.metric("process_resident_memory_bytes"));
      }
      peaks.push(Math.round(peak / 2 ** 20));
    }
    await server.drained();
    const last = Math.round(Math.max(peak, await server.metric("process_resident_memory_bytes")) / 2 ** 20);
    report("memory", `peak MB after each copy ${peaks.join(" ")}, and ${last} when done`, last / peaks[0], 1.5);
  });
}

async function longSession(): Promise<void> {
  const spans = Array.from({ length: 10_000 }, (_, at) => {
    const [path, text] = [`src/module-${at >> 1}.ts`, `export const value${at} = compute(${at});\n`.repeat(8)];
    const attributes = at % 2 ? call("write_file", { path, content: text }, "ok") : call("read_file", { path }, text);
    return { ...span(1, at + 1, attributes), parentSpanId: "1".padStart(16, "0") };
  });
  const all = withTask(1, "Tidy up the modules in src", spans);
  const file = join(folder, "long.json");
  writeFileSync(file, request(all));
  const baseline = await analyzeSeconds(file, "--policy", policy);
  await withServer(["--policy", policy], async (server) => {
    const seconds = await timed(async () => {
      for (let at = 0; at < all.length; at += 10) await server.send(request(all.slice(at, at + 10)));
      await server.drained();
    });
    const { steps } = await server.get("/api/sessions/bench-1");
    const figures = `${steps.length} calls, 10 a request, in ${seconds.toFixed(2)} s, analyze ${baseline.toFixed(2)} s`;
    report("long session", figures, seconds / baseline, 20);
  });
}

try {
  await latency(await throughput());
  await longSession();
  await memory();
} finally {
  rmSync(folder, { recursive: true });
}
