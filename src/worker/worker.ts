import { setImmediate, setTimeout } from "node:timers/promises";
import type { Alert } from "../model/alert.js";
import type { Report } from "../model/report.js";
import type { Policy } from "../policy/policy.js";
import type { Analysis } from "../store/reconcile.js";
import type { Retention, Store } from "../store/store.js";
import type { JudgeChoice } from "./consult.js";
import { examine } from "./examine.js";

const DEFAULT_IDLE_MS = 60_000;
/** Other analyzers' writes, leases and back-offs end without a signal. */
const POLL_MS = 200;
/** After a signal, so that a trickle of small requests makes one batch. */
const LINGER_MS = 20;
/** The longest run of analyses before requests get their turn. */
const SLICE_MS = 20;
const STORE_RETRY_MS = 1000;
const SETTLE_EVERY_MS = 1000;
const PRUNE_EVERY_MS = 60_000;
/** A session that keeps growing rests this many times as long as its analysis took, which keeps its cost near linear. */
const REST_FACTOR = 4;
const MAX_REST_MS = 5 * 60_000;

export interface WorkerOptions {
  /** Asked before each batch, so that a reload takes effect. */
  readonly policy: () => Policy;
  /** How long without a record releases a provisional finding, and settles a session. 60 s unless given. */
  readonly idleMs?: number;
  /** With it, analyses queue their questions for an asker. */
  readonly judge?: JudgeChoice;
  /** Without it nothing is removed. */
  readonly retention?: Retention;
  /** After every stored analysis. */
  readonly onAnalyzed?: (report: Report) => void;
  /** Once for each session, among all the analyzers of a store. */
  readonly onSettled?: (report: Report) => void;
  /** An alert was raised or reopened, or got worse. */
  readonly onRaised?: (alert: Alert) => void;
  /** A session's analysis threw. Its report says so. */
  readonly onAnalysisFailed?: (error: unknown, traceId: string) => void;
  /** The worker keeps trying. */
  readonly onStoreError?: (error: unknown) => void;
}

export interface Worker {
  /** Finishes the batch in hand. */
  stop(): Promise<void>;
}

export function startWorker(store: Store, options: WorkerOptions): Worker {
  const { idleMs = DEFAULT_IDLE_MS, retention } = options;
  const stopping = new AbortController();
  let signalled = new AbortController();
  const sleep = (ms: number, signal = stopping.signal) => setTimeout(ms, undefined, { signal }).catch(() => {});
  // While the store was away nothing could come in, so that time does not count as a session's silence.
  let listeningSince = Date.now();
  const unwatch = store.watch("work", () => signalled.abort());

  async function analyzeBatch(): Promise<boolean> {
    const began = performance.now();
    const groups = await store.work.claim();
    if (groups.length === 0) return false;
    const loadMsPerByte = (performance.now() - began) / (1 + groups.reduce((sum, group) => sum + group.bytes, 0));
    const policy = options.policy();
    const analyses: Analysis[] = [];
    const slice = (): void => {
      const end = performance.now() + SLICE_MS;
      for (const group of groups.slice(analyses.length)) {
        const start = performance.now();
        const examined = examine(group, policy, options.onAnalysisFailed, options.judge);
        const cost = performance.now() - start + group.bytes * loadMsPerByte;
        const idleAt = Math.max(group.changed, listeningSince) + idleMs;
        analyses.push({ ...examined, group, idleAt, restMs: Math.min(MAX_REST_MS, cost * REST_FACTOR) });
        if (performance.now() > end) return;
      }
    };
    while (analyses.length < groups.length) {
      await setImmediate();
      await store.work.unlocked(slice);
    }

    const { accepted, revisions } = await store.work.save(analyses);
    for (const { report } of accepted.flatMap((analysis) => analysis.sessions)) options.onAnalyzed?.(report);
    for (const alert of revisions) if (alert.state === "open") options.onRaised?.(alert);
    return true;
  }

  async function settleBatch(): Promise<boolean> {
    const reports = await store.work.settle();
    for (const report of reports) options.onSettled?.(report);
    return reports.length > 0;
  }

  async function pruneAll(): Promise<boolean> {
    if (retention) await store.prune(retention);
    return false;
  }

  /** Repeats `step` at once while it finds work, and otherwise after `pause`. */
  async function repeat(step: () => Promise<boolean>, pause: () => Promise<unknown>): Promise<void> {
    while (!stopping.signal.aborted) {
      try {
        await ((await step()) ? setImmediate() : pause());
      } catch (error) {
        options.onStoreError?.(error);
        await sleep(STORE_RETRY_MS);
        listeningSince = Date.now();
      }
    }
  }

  async function awaitWork(): Promise<void> {
    await sleep(POLL_MS, signalled.signal);
    await sleep(LINGER_MS);
    signalled = new AbortController();
  }

  const loops = Promise.all([
    repeat(analyzeBatch, awaitWork),
    repeat(settleBatch, () => sleep(SETTLE_EVERY_MS)),
    repeat(pruneAll, () => sleep(PRUNE_EVERY_MS)),
  ]);
  return {
    async stop() {
      unwatch();
      stopping.abort();
      signalled.abort();
      await loops;
    },
  };
}
