import { newReading, type Reading, readSessions, type Traces } from "../ingest/files.js";
import type { Session } from "../model/session.js";
import { complain, Progress } from "./terminal.js";

export const PATHS = "trace files, downloads or transcripts (gzip too), folders of them, or - for standard input";

/** The sessions in a command's PATHs. The caller prints the problems of `reading`, and exits 2 on any. */
export function sessionsAt(paths: readonly string[], reading: Reading): AsyncIterable<Session> {
  if (paths.includes("-") && process.stdin.isTTY)
    complain("note", "reading traces from standard input; Ctrl-D ends it");
  return readSessions(paths, reading);
}

/** The same sessions, with a line on a terminal that says how far the reading and its caller have come. */
export async function* withProgress(sessions: AsyncIterable<Session>, reading: Reading): AsyncGenerator<Session> {
  const progress = new Progress();
  let done = 0;
  const show = (): void =>
    progress.show(() => {
      const { bytesRead, bytesInAll, records } = reading;
      const share = bytesRead <= bytesInAll ? ` (${Math.floor((100 * bytesRead) / (bytesInAll || 1))}%)` : "";
      return `Read ${records.toLocaleString("en")} spans${share}; sessions checked: ${done.toLocaleString("en")}`;
    });
  const timer = setInterval(show, 100);
  try {
    for await (const session of sessions) {
      yield session;
      done++;
      show();
    }
  } finally {
    clearInterval(timer);
    progress.clear();
  }
}

/** For a command that needs all the sessions at once. */
export async function readInput(paths: readonly string[]): Promise<Traces> {
  const reading = newReading();
  const sessions: Session[] = [];
  for await (const session of withProgress(sessionsAt(paths, reading), reading)) sessions.push(session);
  return { sessions, problems: reading.problems };
}
