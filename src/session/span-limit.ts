import { isAgentReading } from "../dialects/read.js";
import { MAX_SESSION_SPANS } from "../model/limits.js";
import { compareRecords } from "./group.js";
import type { Read } from "./tree.js";

/**
 * Only the agent's own records count toward the limit, and the latest of those are dropped. In a session that large,
 * another span stays only if it stands above one of the agent's, which would otherwise lose its place.
 */
export function withinLimit(reads: readonly Read[]): { kept: readonly Read[]; dropped: number } {
  if (reads.length <= MAX_SESSION_SPANS) return { kept: reads, dropped: 0 };
  const own: Read[] = [];
  const others = new Map<string, Read>();
  for (const read of reads) {
    const { record, reading } = read;
    if (isAgentReading(reading)) own.push(read);
    else if (record.signal === "span") others.set(record.traceId + record.spanId, read);
  }
  const dropped = Math.max(0, own.length - MAX_SESSION_SPANS);
  const kept = dropped > 0 ? own.sort((a, b) => compareRecords(a.record, b.record)).slice(0, MAX_SESSION_SPANS) : own;
  // The loop reaches what it adds, and so climbs to the root.
  for (const { record } of kept) {
    const key = record.traceId + (record.signal === "span" ? record.parentSpanId : record.spanId);
    const above = others.get(key);
    if (above) kept.push(above);
    others.delete(key);
  }
  return { kept, dropped };
}
