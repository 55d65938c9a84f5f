import { newReading, type Reading, readSessions, type Traces } from "../ingest/files.js";
import type { Session } from "../model/session.js";
import { complain, withProgress } from "./terminal.js";

export const PATHS = "trace files, downloads or transcripts (gzip too), folders of them, or - for standard input";

export function noteStandardInput(paths: readonly string[]): void {
  if (paths.includes("-") && process.stdin.isTTY)
    complain("note", "reading traces from standard input; Ctrl-D ends it");
}

export function howFar({ bytesRead, bytesInAll, records }: Reading): string {
  const share = bytesRead <= bytesInAll ? ` (${Math.floor((100 * bytesRead) / (bytesInAll || 1))}%)` : "";
  return `Read ${records.toLocaleString("en")} spans${share}`;
}

/** All the sessions in a command's PATHs at once. The caller prints the problems, and exits 2 on any. */
export function readInput(paths: readonly string[]): Promise<Traces> {
  noteStandardInput(paths);
  const reading = newReading();
  return withProgress(
    () => howFar(reading),
    async () => {
      const sessions: Session[] = [];
      for await (const session of readSessions(paths, reading)) sessions.push(session);
      return { sessions, problems: reading.problems };
    },
  );
}
