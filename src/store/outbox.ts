import { sql } from "kysely";
import type { Alert } from "../model/alert.js";
import { inBatches } from "./batches.js";
import type { Database, Queries } from "./database.js";
import type { Delivery } from "./store.js";

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;

const IS_NEXT = sql<boolean>`not exists (
  select 1 from outbox as earlier
  where earlier.alert_id = outbox.alert_id and earlier.sink = outbox.sink and earlier.revision < outbox.revision)`;

export async function enqueue(
  tx: Queries,
  sinks: readonly string[],
  revisions: readonly { alert: Alert; since: number }[],
): Promise<void> {
  const due = Date.now();
  const rows = revisions.flatMap(({ alert, since }) => {
    const row = { alert_id: alert.id, revision: alert.revision, since, due, attempts: 0, body: JSON.stringify(alert) };
    return sinks.map((sink) => ({ sink, ...row }));
  });
  await inBatches(rows, (batch) => tx.insertInto("outbox").values(batch));
}

export async function claimDeliveries(
  database: Database,
  sink: string,
  limit: number,
  leaseMs: number,
): Promise<Delivery[]> {
  if ((await dueDeliveries(database.db, sink, 1).execute()).length === 0) return [];
  return database.shared(async (tx) => {
    const rows = await dueDeliveries(tx, sink, limit).forUpdate().skipLocked().execute();
    await inBatches(rows, (batch) =>
      tx
        .updateTable("outbox")
        .set((eb) => ({ due: Date.now() + leaseMs, attempts: eb("attempts", "+", 1) }))
        .where("sink", "=", sink)
        .where(
          "alert_id",
          "in",
          batch.map((row) => row.alert_id),
        )
        .where(IS_NEXT),
    );
    return rows.map((row) => ({ sink, alert: JSON.parse(row.body), attempt: row.attempts + 1, since: row.since }));
  });
}

function dueDeliveries(db: Queries, sink: string, limit: number) {
  return db
    .selectFrom("outbox")
    .select(["alert_id", "attempts", "since", "body"])
    .where("sink", "=", sink)
    .where("due", "<=", Date.now())
    .where(IS_NEXT)
    .orderBy("due")
    .limit(limit);
}

export async function finishDelivery(database: Database, delivery: Delivery): Promise<void> {
  await database.shared((tx) =>
    tx
      .deleteFrom("outbox")
      .where((eb) => eb.and(rowOf(delivery)))
      .execute(),
  );
  // The alert's next revision may have been waiting behind this one.
  database.events.emit("outbox");
}

export async function retryDelivery(database: Database, delivery: Delivery, delayMs?: number): Promise<void> {
  const delay = delayMs ?? Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** (delivery.attempt - 1));
  await database.shared((tx) =>
    tx
      .updateTable("outbox")
      .set({ due: Date.now() + delay })
      // If the lease ran out and another analyzer holds it now, the attempts differ.
      .where((eb) => eb.and({ ...rowOf(delivery), attempts: delivery.attempt }))
      .execute(),
  );
}

function rowOf({ sink, alert }: Delivery) {
  return { sink, alert_id: alert.id, revision: alert.revision };
}

export async function countUndelivered({ db, sinks }: Database): Promise<Record<string, number>> {
  const rows = await db
    .selectFrom("outbox")
    .select(["sink", db.fn.countAll().as("count")])
    .groupBy("sink")
    .execute();
  return Object.fromEntries(sinks.map((sink) => [sink, Number(rows.find((row) => row.sink === sink)?.count ?? 0)]));
}
