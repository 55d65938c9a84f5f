import { once } from "node:events";
import { printable } from "../render/printable.js";
import type { Screen } from "../render/text/layout.js";
import { errorColumns } from "./supervisor.js";

export const EXIT = { clean: 0, alert: 1, badInput: 2, blind: 3 } as const;

const MIN_WIDTH = 40;
const PIPED_WIDTH = 100;
const MAX_WIDTH = 140;
const FLUSH_CHARACTERS = 64 * 1024;
const PROGRESS_AFTER_MS = 400;
const PROGRESS_EVERY_MS = 100;
const LOG_EVERY_MS = 5000;
const CLEAR_LINE = "\r\x1b[K";

/** Writes to standard output in large pieces, at the pace of its reader. */
export async function print(pieces: Iterable<string>): Promise<void> {
  let pending = "";
  for (const piece of pieces) {
    pending += piece;
    if (pending.length >= FLUSH_CHARACTERS) {
      await write(pending);
      pending = "";
    }
  }
  await write(pending);
}

async function write(text: string): Promise<void> {
  // A reader that has left, such as `head`, is no reason to stop: the exit status still has to be worked out.
  if (process.stdout.writable && !process.stdout.write(text)) await once(process.stdout, "drain").catch(() => {});
}

/** The width to wrap to, and whether to use colour: on a terminal, unless `NO_COLOR` or `FORCE_COLOR` says otherwise. */
export function screen(): Screen {
  const { NO_COLOR, FORCE_COLOR, COLUMNS, TERM } = process.env;
  const isTerminal = process.stdout.isTTY === true && TERM !== "dumb";
  const columns = process.stdout.columns || Math.trunc(Number(COLUMNS)) || PIPED_WIDTH;
  return {
    width: Math.min(Math.max(columns, MIN_WIDTH), MAX_WIDTH),
    color: !NO_COLOR && (FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : isTerminal),
  };
}

/** One line on standard error. */
export function complain(level: "error" | "warning" | "note", message: string): void {
  Progress.shown?.clear();
  process.stderr.write(`${level}: ${printable(message)}\n`);
}

/** A status line on standard error, shown only on a terminal and only once the work has taken a while. */
export class Progress {
  static shown: Progress | undefined;
  private due = performance.now() + PROGRESS_AFTER_MS;

  show(status: () => string): void {
    if (!canRedraw() || performance.now() < this.due) return;
    this.due = performance.now() + PROGRESS_EVERY_MS;
    Progress.shown = this;
    process.stderr.write(CLEAR_LINE + status().slice(0, errorColumns() - 1));
  }

  clear(): void {
    if (Progress.shown) process.stderr.write(CLEAR_LINE);
    Progress.shown = undefined;
  }
}

/** Shows a status while `work` runs. With `logs`, it gets a line now and then where there is no terminal. */
export async function withProgress<T>(status: () => string, work: () => Promise<T>, logs = false): Promise<T> {
  const progress = new Progress();
  const timer =
    logs && !canRedraw()
      ? setInterval(() => process.stderr.write(`${status()}\n`), LOG_EVERY_MS)
      : setInterval(() => progress.show(status), PROGRESS_EVERY_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    progress.clear();
  }
}

function canRedraw(): boolean {
  return errorColumns() > 0 && process.env.TERM !== "dumb";
}
