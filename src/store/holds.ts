import type { AlertFinding } from "../model/alert.js";
import type { FiledReport } from "./filing.js";
import type { OpenQuestion } from "./questions.js";
import { readyFindings, type TrackedAlert } from "./revisions.js";
import type { SessionRow } from "./tables.js";

const MAX_HOLD_MS = 5 * 60_000;
/** An alert is to be with its sinks within 30 s, whatever the judge does. */
const JUDGE_WAIT_MS = 25_000;

/** A question that a session has no answer to yet. */
export interface Awaited {
  readonly question: OpenQuestion;
  /** After a no, the session would not alert. */
  readonly couldLower: boolean;
  /** The judge is at work on a question about the same session. */
  readonly isBehindAnother: boolean;
  /** It is asked once the session has been quiet this long, or is idle. */
  readonly quietMs: number;
}

/** Which of a session's findings may go out now, while others wait for their task or for the judge. */
export interface Hold {
  readonly ready: readonly AlertFinding[];
  /** When to look again, if anything waits. */
  readonly until: number | null;
  readonly heldSince: number | null;
  readonly judgeSince: number | null;
}

interface Clock {
  readonly idleAt: number;
  readonly group: { readonly changed: number };
}

export function holdOf(
  { report, awaits }: { readonly report: FiledReport; readonly awaits?: Awaited },
  alert: TrackedAlert | undefined,
  rows: readonly SessionRow[],
  { idleAt }: Clock,
): Hold {
  const now = Date.now();
  const since = (column: "held_since" | "judge_since"): number =>
    rows.reduce((earliest, row) => Math.min(earliest, row[column] ?? earliest), now);
  const { findings } = report;
  const release = Math.min(idleAt, since("held_since") + MAX_HOLD_MS);
  const ready = release <= now ? findings : readyFindings(findings, alert);
  const isHeld = ready.length < findings.length;
  // What the sinks already have gains nothing by waiting.
  if (ready.length > 0 && awaits?.couldLower && !alert?.announced.rules.length) {
    const judgeSince = since("judge_since");
    const until = judgeSince + JUDGE_WAIT_MS;
    if (until > now) return { ready: [], until, heldSince: since("held_since"), judgeSince };
  }
  return { ready, until: isHeld ? release : null, heldSince: isHeld ? since("held_since") : null, judgeSince: null };
}

/** When to ask. A question that an alert waits for goes to the front of the queue. */
export function dueOf({ quietMs, isBehindAnother }: Awaited, { judgeSince }: Hold, { idleAt, group }: Clock): number {
  return judgeSince !== null && !isBehindAnother ? 0 : Math.min(idleAt, group.changed + quietMs);
}
