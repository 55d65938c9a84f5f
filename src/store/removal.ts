import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import { type Rebuilt, rebuildSessions } from "../session/sessions.js";
import { inBatches } from "./batches.js";
import type { Database, Queries } from "./database.js";
import { anchorOf, digestOf } from "./keys.js";
import { type LoadedGroup, loadGroups } from "./load.js";
import { findSession } from "./rebuild.js";
import { sessionKey } from "./sessions.js";
import type { Retention } from "./store.js";

const PRUNE_BATCH = 200;

export async function deleteSession(database: Database, id: string): Promise<boolean> {
  const deleted = await database.locked(async (tx) => {
    const row = await tx.selectFrom("sessions").selectAll().where("key", "=", sessionKey(id)).executeTakeFirst();
    const [group] = await loadGroups(tx, row ? [row.group_id] : []);
    if (!row || !group) return false;
    const all = rebuildSessions(group.records);
    const own = findSession(all, row);
    const others = all.filter((rebuilt) => rebuilt !== own);
    if (others.length === 0) await removeGroups(tx, [group.id]);
    else {
      await removeOwnRecords(tx, group, own, others);
      await removeAlerts(tx, [row.key]);
      await removeSessions(tx, [row.key]);
    }
    return true;
  });
  if (deleted) await database.inTurn(() => database.engine.scrub());
  return deleted;
}

/** For a session that shares its group. A record that another session needs too, such as a common root, stays. */
async function removeOwnRecords(tx: Queries, group: LoadedGroup, own: Rebuilt | undefined, others: readonly Rebuilt[]) {
  const anchors = new Set(own?.records.map(anchorOf));
  const needed = new Set(others.flatMap(({ records }) => records.map((record) => JSON.stringify(record))));
  const doomed = group.records
    .filter((record) => anchors.has(anchorOf(record)))
    .map((record) => JSON.stringify(record))
    .filter((data) => !needed.has(data));
  await inBatches(doomed.map(digestOf), (digests) =>
    tx
      .deleteFrom("records")
      .where("trace_id", "in", tracesOf(tx, [group.id]))
      .where("digest", "in", digests),
  );
  await inBatches(anchors, (batch) =>
    tx
      .deleteFrom("questions")
      .where("trace_id", "in", tracesOf(tx, [group.id]))
      .where("anchor", "in", batch),
  );
  await tx
    .updateTable("trace_groups")
    .set({
      // Past the version of any analysis under way, which would bring the session back.
      analyzed: group.version + 1,
      version: group.version + 2,
      due: Date.now(),
      records: sql`records - ${doomed.length}`,
      bytes: doomed.reduce((left, data) => left - data.length, group.bytes),
    })
    .where("id", "=", group.id)
    .execute();
}

export async function prune(database: Database, { maxAgeMs, alertedMaxAgeMs }: Retention): Promise<number> {
  const now = Date.now();
  const longest = Math.max(maxAgeMs, alertedMaxAgeMs);
  let removed = 0;
  for (const [alerted, age] of [maxAgeMs, longest].entries()) {
    for (let more = true; more; await setImmediate()) {
      await database.locked(async (tx) => {
        const old = await tx
          .selectFrom("trace_groups")
          .select("id")
          .where("alerted", "=", alerted)
          .where("changed", "<", now - age)
          // What awaits analysis may yet turn out to alert.
          .where("due", "is", null)
          .limit(PRUNE_BATCH)
          .execute();
        more = old.length === PRUNE_BATCH;
        if (old.length > 0)
          removed += await removeGroups(
            tx,
            old.map((group) => group.id),
          );
      });
    }
  }
  return removed;
}

function tracesOf(tx: Queries, groups: readonly string[]) {
  return tx.selectFrom("links").select("key").where("group_id", "in", groups);
}

/** Returns how many sessions they held. */
async function removeGroups(tx: Queries, ids: readonly string[]): Promise<number> {
  const sessions = await tx.selectFrom("sessions").select("key").where("group_id", "in", ids).execute();
  const keys = sessions.map((row) => row.key);
  await removeAlerts(tx, keys);
  await removeSessions(tx, keys);
  for (const table of ["records", "questions"] as const)
    await tx.deleteFrom(table).where("trace_id", "in", tracesOf(tx, ids)).execute();
  await tx.deleteFrom("links").where("group_id", "in", ids).execute();
  await tx.deleteFrom("trace_groups").where("id", "in", ids).execute();
  return keys.length;
}

async function removeAlerts(tx: Queries, sessions: readonly string[]): Promise<void> {
  const removed = await inBatches(sessions, (keys) =>
    tx.deleteFrom("alerts").where("session", "in", keys).returning("id"),
  );
  await inBatches(
    removed.map((row) => row.id),
    (ids) => tx.deleteFrom("outbox").where("alert_id", "in", ids),
  );
}

/** Leaves their records and alerts alone. */
export async function removeSessions(tx: Queries, sessions: readonly string[]): Promise<void> {
  await inBatches(sessions, (keys) => tx.deleteFrom("sessions").where("key", "in", keys));
  for (const table of ["reports", "terms", "aliases"] as const) {
    await inBatches(sessions, (keys) => tx.deleteFrom(table).where("session", "in", keys));
  }
}
