import { audit as auditAll } from "../../analysis/audit.js";
import { transcribe } from "../../analysis/transcript.js";
import type { Rebuilt } from "../../session/sessions.js";
import { anchorOf, digestOf, keyOf } from "../../store/keys.js";
import type { AgentRecords, SessionRecords } from "../../store/records.js";
import type { Share } from "../../store/removal.js";
import { HOPELESS_BREAKS, linesOf, sessionsOf } from "../records.js";
import { policyOf } from "./policy.js";

/** As JSON, so that the thread which serves it need not walk it. */
export function transcript(job: SessionRecords & { policy: string }): string {
  const report = JSON.parse(job.report);
  const own = findSession(sessionsOf(job.group), job);
  return JSON.stringify(
    own ? transcribe(own.session, policyOf(job.policy), report) : { session: report.session, entries: [] },
  );
}

export function audit({ groups, keys, policy }: AgentRecords & { policy: string }): string | undefined {
  const sessions = groups.flatMap(sessionsOf).flatMap(({ session }) => (keys.has(keyOf(session.id)) ? session : []));
  return sessions.length > 0 ? JSON.stringify(auditAll(sessions, policyOf(policy))[0]) : undefined;
}

export function share(job: SessionRecords): Share {
  const all = sessionsOf(job.group);
  const own = findSession(all, job);
  const others = all.filter((rebuilt) => rebuilt !== own);
  const anchors = new Set(own?.records.map(anchorOf));
  const needed = new Set(others.flatMap(({ records }) => records.map((record) => digestOf(JSON.stringify(record)))));
  const digests: string[] = [];
  for (const { line, record } of linesOf(job.group)) {
    if (anchors.has(anchorOf(record)) && !needed.has(digestOf(JSON.stringify(record)))) digests.push(digestOf(line));
  }
  return { isWholeGroup: others.length === 0 && job.group.breaks < HOPELESS_BREAKS, anchors: [...anchors], digests };
}

/** Records that await analysis may have given the session another id already. */
function findSession(all: readonly Rebuilt[], { key, anchor }: SessionRecords): Rebuilt | undefined {
  return (
    all.find(({ session }) => keyOf(session.id) === key) ??
    all.find(({ records }) => records.some((record) => anchorOf(record) === anchor))
  );
}
