import type { Report } from "../model/report.js";
import { upsert } from "./batches.js";
import type { Database, Queries } from "./database.js";
import { type LoadedGroup, loadGroups } from "./load.js";
import { loadQuestions, type StoredQuestion } from "./questions.js";
import type { GroupRow } from "./tables.js";

const BATCH_GROUPS = 200;
const BATCH_BYTES = 4 * 1024 * 1024;
/** Short, since a lease only saves work: when one runs out early, the analysis of the later version wins. */
const LEASE_MS = 5000;
const LEASE_BYTES_PER_MS = 2000;
const MAX_LEASE_MS = 3_600_000;
/** A group claimed this often with no result may be what kills its analyzer, so it goes alone, and ever more rarely. */
const SUSPECT_ATTEMPTS = 2;

export interface ClaimedGroup extends LoadedGroup {
  readonly questions: readonly StoredQuestion[];
}

/** Leases a batch of the groups that are due, and reads them. */
export async function claim(database: Database): Promise<ClaimedGroup[]> {
  if ((await dueGroups(database.db, 1)).length === 0) return [];
  const ids = await database.locked(async (tx) => {
    const batch = pickBatch(await dueGroups(tx, BATCH_GROUPS));
    const lease = LEASE_MS + batch.reduce((sum, group) => sum + group.bytes, 0) / LEASE_BYTES_PER_MS;
    const leased = batch.map((group) => {
      const until = Date.now() + Math.min(MAX_LEASE_MS, lease * 2 ** Math.max(0, group.attempts - SUSPECT_ATTEMPTS));
      return { ...group, due: until, not_before: until, attempts: group.attempts + 1 };
    });
    await upsert(tx, "trace_groups", "id", leased);
    return batch.map((group) => group.id);
  });
  return database.snapshot(async (tx) => {
    const questions = await loadQuestions(tx, ids);
    return (await loadGroups(tx, ids)).map((group) => ({ ...group, questions: questions.get(group.id) ?? [] }));
  });
}

async function dueGroups(db: Queries, limit: number): Promise<GroupRow[]> {
  const due = db.selectFrom("trace_groups").selectAll().where("due", "<=", Date.now()).orderBy("due").limit(limit);
  const live = await due.where("background", "=", 0).execute();
  return live.length > 0 ? live : due.where("background", "=", 1).execute();
}

function pickBatch(due: readonly GroupRow[]): GroupRow[] {
  const batch: GroupRow[] = [];
  let bytes = 0;
  for (const group of due) {
    bytes += group.attempts >= SUSPECT_ATTEMPTS ? Number.POSITIVE_INFINITY : group.bytes;
    if (bytes > BATCH_BYTES && batch.length > 0) break;
    batch.push(group);
  }
  return batch;
}

export async function backlog({ db }: Database): Promise<number> {
  const { count } = await db
    .selectFrom("trace_groups")
    .select(db.fn.countAll().as("count"))
    .where("background", "=", 0)
    .where("due", "is not", null)
    .whereRef("version", ">", "analyzed")
    .executeTakeFirstOrThrow();
  return Number(count);
}

export async function reanalyze(database: Database, since: number | undefined): Promise<number> {
  const [result] = await database.locked(async (tx) => {
    // Such questions are asked again when their session is next analyzed.
    await tx.deleteFrom("questions").where("failed", "=", 1).execute();
    return (
      tx
        .updateTable("trace_groups")
        .set((eb) => ({
          version: eb("version", "+", 1),
          due: eb.ref("not_before"),
          background: eb.case().when("due", "is", null).then(eb.lit(1)).else(eb.ref("background")).end(),
        }))
        // With no bound, traces that were no session get another look too: a later version may know their dialect.
        .$if(since !== undefined, (all) =>
          all.where(
            "id",
            "in",
            tx
              .selectFrom("sessions")
              .select("group_id")
              .where("start", ">=", since ?? 0),
          ),
        )
        .execute()
    );
  });
  database.events.emit("work");
  return Number(result?.numUpdatedRows);
}

/** Marks a batch of idle sessions as counted, and returns their reports. */
export async function settle(database: Database): Promise<Report[]> {
  const idle = (db: Queries) =>
    db
      .selectFrom("sessions")
      .where("settles", "<=", Date.now())
      .where(({ exists, selectFrom }) =>
        exists(
          selectFrom("trace_groups").select("id").whereRef("id", "=", "group_id").whereRef("version", "=", "analyzed"),
        ),
      )
      .select("key")
      .orderBy("settles");
  if ((await idle(database.db).limit(1).execute()).length === 0) return [];
  const rows = await database.locked(async (tx) => {
    const keys = (await idle(tx).limit(BATCH_GROUPS).execute()).map((row) => row.key);
    if (keys.length === 0) return [];
    await tx.updateTable("sessions").set({ settles: null }).where("key", "in", keys).execute();
    return tx.selectFrom("reports").select("body").where("session", "in", keys).execute();
  });
  return rows.map((row) => JSON.parse(row.body));
}
