import { setImmediate } from "node:timers/promises";
import { analyze } from "../analysis/analyze.js";
import { newReading, type Reading } from "../ingest/files.js";
import { heapProblem } from "../ingest/heap.js";
import type { Report } from "../model/report.js";
import type { Session } from "../model/session.js";
import type { Attributes } from "../model/telemetry.js";
import type { Policy } from "../policy/policy.js";
import type { SecondOpinion } from "./second-opinion.js";

/** Which sessions to check, and what to keep of them. Plain data, so that a thread can be given it. */
export interface Selection {
  readonly session?: string | undefined;
  /** Leaves out the sessions that ended earlier. */
  readonly since?: number | undefined;
  /** Added to each record's resource. */
  readonly resource?: Attributes | undefined;
  readonly keepsOutlines?: boolean;
  readonly keepsSessions?: boolean;
}

export interface CheckedSession {
  readonly start: number;
  readonly id: string;
  readonly report: Report;
  readonly session?: Session | undefined;
}

/** What has come of some files. It fills in as they are checked. */
export interface Checking extends Reading {
  readonly checked: CheckedSession[];
  /** What it takes to tell which entries of a policy each session uses. */
  readonly outlines: Session[];
  /** The sessions that were found, those of them that are too old, and those that were to be checked. */
  readonly counts: { found: number; older: number; chosen: number };
}

export function newChecking(): Checking {
  return { ...newReading(), checked: [], outlines: [], counts: { found: 0, older: 0, chosen: 0 } };
}

/** Analyzes each session as it comes. One whose analysis fails becomes a problem, and the others go on. */
export async function checkSessions(
  sessions: AsyncIterable<Session> | Iterable<Session>,
  selection: Selection,
  { policy, judge }: { readonly policy: Policy; readonly judge?: SecondOpinion | undefined },
  checking: Checking,
): Promise<void> {
  const { checked, counts, outlines, problems } = checking;
  async function check(session: Session): Promise<void> {
    const { start, id } = session;
    try {
      const report = detached(judge ? await judge.analyze(session, policy) : analyze(session, policy));
      checked.push({ start, id, report, session: selection.keepsSessions ? session : undefined });
    } catch (error) {
      if (process.env.PLANTRACE_DEBUG) console.error(error);
      // The error's message is left out: it may quote a span, and nothing has masked it.
      const kind = error instanceof Error ? error.name : "error";
      problems.push(`session ${id} was not checked: its analysis failed (${kind}; PLANTRACE_DEBUG=1 shows where)`);
    }
  }

  const underWay = new Set<Promise<unknown>>();
  for await (const session of sessions) {
    counts.found++;
    if (session.end < (selection.since ?? 0)) {
      counts.older++;
      continue;
    }
    if (selection.keepsOutlines) outlines.push(outlineOf(session));
    if (selection.session !== undefined && session.id !== selection.session) continue;
    const full =
      counts.chosen > 0 && heapProblem("checking", `${counts.chosen} session${counts.chosen > 1 ? "s" : ""}`);
    if (full) {
      problems.push(full);
      break;
    }
    counts.chosen++;
    const analysis: Promise<unknown> = check(session).then(() => underWay.delete(analysis));
    underWay.add(analysis);
    if (underWay.size >= (judge?.concurrency ?? 1)) await Promise.race(underWay);
    // Lets a timer show the progress.
    if (counts.chosen % 16 === 0) await setImmediate();
  }
  await Promise.all(underWay);
}

/** A copy that lets go of the long texts that the report's excerpts are slices of. */
function detached(report: Report): Report {
  return JSON.parse(JSON.stringify(report));
}

function outlineOf(session: Session): Session {
  return { ...session, inputs: [], replies: [], calls: session.calls.map((call) => ({ ...call, result: undefined })) };
}
