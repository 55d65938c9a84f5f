// Queries on 100,000 stored sessions against the same on 1,000: npm run bench:store -- [URL of an empty PostgreSQL database]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { analyze } from "../src/analysis/analyze.js";
import { rebuildSessions } from "../src/session/sessions.js";
import { filed } from "../src/store/filing.js";
import { anchorOf } from "../src/store/keys.js";
import { openStore } from "../src/store/store.js";
import { linesOf } from "../src/worker/records.js";

const START = Date.UTC(2026, 11, 1);
const folder = mkdtempSync(join(tmpdir(), "plantrace-bench-"));
const store = await openStore(process.argv[2] ?? join(folder, "plantrace.db"), { sinks: ["dead"] });

const span = (at: number) => ({
  signal: "span",
  traceId: `${at}`.padStart(32, "a"),
  spanId: "1".repeat(16),
  parentSpanId: "",
  name: "execute_tool send_email",
  kind: 1,
  start: START + at * 1000,
  end: START + at * 1000 + 5,
  failed: false,
  statusMessage: "",
  attributes: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "send_email" },
  droppedAttributes: 0,
  events: [],
  resource: {},
  scope: "",
});
const model = analyze(rebuildSessions([span(0)])[0].session);
const finding = {
  id: "f",
  rule: "canary-leak",
  verdict: "BLOCK",
  severity: "critical",
  step: 0,
  target: null,
  chain: [],
};

/** Reports are made up, since only their number and spread matter here. One session in ten alerts. */
function madeUp(group) {
  const records = Array.from(linesOf(group), ({ record }) => record);
  const at = (records[0].start - START) / 1000;
  const start = new Date(records[0].start).toISOString();
  const steps = [{ ...model.steps[0], targets: [`user-${at}@acme.example`] }];
  const alerting = at % 10 === 0 && { alert: true, verdict: "BLOCK", severity: "critical", findings: [finding] };
  const report = { ...model, session: `c-${at}`, agent: `agent-${at % 23}`, start, end: start, steps, ...alerting };
  return [{ id: report.session, report: filed(report), anchors: records.map(anchorOf) }];
}

async function seed(from: number, to: number): Promise<void> {
  for (let at = from; at < to; at += 200) {
    await store.write(Array.from({ length: 200 }, (_, offset) => span(at + offset)));
    const groups = await store.work.claim("light");
    await store.work.save(
      groups.map((group) => ({
        group,
        sessions: madeUp(group),
        partial: false,
        idleAt: Date.now() + 3_600_000,
        restMs: 0,
      })),
    );
  }
}

const QUERIES: Record<string, () => Promise<unknown>> = {
  "newest sessions": () => store.sessions(),
  "sessions of an agent": () => store.sessions({ agent: "agent-7" }),
  "sessions by a verdict that none has": () => store.sessions({ verdict: "DENY" }),
  "sessions by rule": () => store.sessions({ rule: "canary-leak" }),
  "sessions by a rare address": () => store.sessions({ target: "user-77@acme.example" }),
  "sessions by a host that all touched": () => store.sessions({ target: "acme.example" }),
  "the same, and a verdict that none has": () => store.sessions({ target: "acme.example", verdict: "DENY" }),
  "open alerts": () => store.alerts({ state: ["open"] }),
  "alerts by a state that none has": () => store.alerts({ state: ["resolved"] }),
  "one report": () => store.report("c-500"),
  "one session's records": () => store.recordsOfSession("c-500"),
  agents: () => store.agents(),
  "figures for a scrape": () => store.figures(),
  "looking for work": () => Promise.all([store.work.claim("light"), store.work.settle()]),
  "claiming deliveries": () => store.outbox.claim("dead", 10, 60_000),
  "looking for what to prune": () =>
    store.prune({ maxAgeMs: 86_400_000, alertedMaxAgeMs: 86_400_000 })[Symbol.asyncIterator]().next(),
};

async function measure(): Promise<number[]> {
  const medians: number[] = [];
  for (const query of Object.values(QUERIES)) {
    const times: number[] = [];
    for (let run = 0; run < 5; run++) {
      const start = performance.now();
      await query();
      times.push(performance.now() - start);
    }
    medians.push(times.sort((a, b) => a - b)[2]);
  }
  return medians;
}

try {
  await seed(0, 1000);
  const small = await measure();
  await seed(1000, 100_000);
  const large = await measure();
  for (const [at, name] of Object.keys(QUERIES).entries()) {
    console.log(
      `${name.padEnd(40)}${large[at].toFixed(1).padStart(7)} ms${(large[at] / small[at]).toFixed(1).padStart(7)}x`,
    );
  }
} finally {
  await store.close();
  rmSync(folder, { recursive: true });
}
