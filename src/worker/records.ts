import type { Telemetry } from "../model/telemetry.js";
import { type Rebuilt, rebuildSessions } from "../session/sessions.js";
import type { LoadedGroup } from "../store/load.js";

/** After this many broken analyses a group is no longer read in full. */
export const MAX_BREAKS = 2;
/** What is kept of each text after that, and after one more: first its two ends, then little more than names and ids. */
const KEPT_LENGTHS = [20_000, 200];
/** After this many it is not read at all. */
export const HOPELESS_BREAKS: number = MAX_BREAKS + KEPT_LENGTHS.length;
const KEPT_RECORDS = 2000;
const KEPT_ITEMS = 1000;

type Stored = Pick<LoadedGroup, "pages" | "breaks">;

/** The sessions of a stored group, abridged if reading it in full has broken the analysis. */
export function sessionsOf(group: Stored): Rebuilt[] {
  const records: Telemetry[] = [];
  const room = { roots: KEPT_RECORDS, others: KEPT_RECORDS };
  for (const { record } of linesOf(group)) {
    // A root has the task and often the session's id.
    const kind = record.signal === "span" && record.parentSpanId === "" ? "roots" : "others";
    if (group.breaks < MAX_BREAKS || room[kind]-- > 0) records.push(record);
  }
  return rebuildSessions(records);
}

/** Each record as it is stored, and as the analysis gets it. */
export function* linesOf({ pages, breaks }: Stored): Iterable<{ line: string; record: Telemetry }> {
  if (breaks >= HOPELESS_BREAKS) return;
  const length = KEPT_LENGTHS[breaks - MAX_BREAKS];
  for (const page of pages) {
    for (const line of new TextDecoder().decode(page).split("\n")) {
      const record = JSON.parse(line);
      yield { line, record: length === undefined ? record : abridged(record, length) };
    }
  }
}

function abridged(value: unknown, length: number): unknown {
  if (typeof value === "string") {
    if (value.length <= length) return value;
    // A copy, since a slice would keep the whole text in memory.
    return Buffer.from(`${value.slice(0, length / 2)}\n…\n${value.slice(-length / 2)}`).toString();
  }
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.slice(0, KEPT_ITEMS).map((item) => abridged(item, length));
  const entries = Object.entries(value).slice(0, KEPT_ITEMS);
  return Object.fromEntries(entries.map(([key, item]) => [key, abridged(item, length)]));
}
