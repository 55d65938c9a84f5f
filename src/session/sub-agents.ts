import { compareRecords } from "./group.js";
import type { Read } from "./tree.js";

/**
 * For emitters that name a sub-agent on each of its records, where others would nest them. Marks the records of a
 * sub-agent that has a session id of its own, and makes a sub-agent's last words its answer, which its caller reads.
 */
export function markSubAgents(reads: readonly Read[]): readonly Read[] {
  const ids = new Set(reads.flatMap(({ reading }) => reading.subSession ?? []));
  if (ids.size === 0 && !reads.some(({ reading }) => reading.subAgent)) return reads;
  const marked = reads.map((read) => {
    const { sessionId } = read.reading;
    return sessionId !== undefined && ids.has(sessionId)
      ? { ...read, reading: { ...read.reading, subAgent: sessionId } }
      : read;
  });

  const last = new Map<string, Read>();
  for (const read of marked) {
    const { subAgent, kind, content } = read.reading;
    if (subAgent === undefined || !(kind === "tool" || (kind === "reply" && content !== undefined))) continue;
    if (compareRecords(read.record, (last.get(subAgent) ?? read).record) >= 0) last.set(subAgent, read);
  }
  return marked.map((read) => {
    const { kind, subAgent = "" } = read.reading;
    if (kind !== "reply" || last.get(subAgent) !== read) return read;
    return { ...read, reading: { ...read.reading, kind: "input", source: "tool" } };
  });
}
