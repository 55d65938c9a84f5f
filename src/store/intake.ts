import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import { inBatches } from "./batches.js";
import { Coalescer } from "./coalesce.js";
import type { Database } from "./database.js";
import { regroup } from "./groups.js";
import { type Incoming, type Parcel, unpack } from "./parcels.js";

/** Stores records. Concurrent writes share a commit. */
export class Intake {
  private readonly commits = new Coalescer(setImmediate, async (writes: Incoming[][]) => {
    const added = await this.commit(writes.flat());
    if (added.size > 0) this.database.events.emit("work");
    return added;
  });

  constructor(private readonly database: Database) {}

  /** A parcel at a time, so that a large request lets others' records in between its own. */
  async write(parcels: Iterable<Parcel>): Promise<number> {
    let count = 0;
    for (const parcel of parcels) {
      const incoming = unpack(parcel);
      const added = await this.commits.add(incoming);
      count += incoming.filter(({ row }) => added.delete(row.digest)).length;
    }
    return count;
  }

  drain(): Promise<void> {
    return this.commits.drain();
  }

  /** Returns the digests of the records that were new. */
  private commit(incoming: readonly Incoming[]): Promise<Set<string>> {
    // One order in every process, or two that insert the same records could deadlock.
    const distinct = [...new Map(incoming.map((each) => [each.row.digest, each])).values()].sort(
      ({ row: a }, { row: b }) =>
        (a.trace_id === b.trace_id ? a.digest < b.digest : a.trace_id < b.trace_id) ? -1 : 1,
    );
    return this.database.sharedFrom(async (tx, lock) => {
      const inserted = await inBatches(distinct, (batch) =>
        tx
          .insertInto("records")
          .values(batch.map(({ row, data }) => ({ ...row, data: asText(data) })))
          .onConflict((conflict) => conflict.doNothing())
          .returning("digest"),
      );
      const added = new Set(inserted.map((row) => row.digest));
      if (added.size === 0) return added;
      // Only now: the insert may have waited for another analyzer's, which needs the lock to finish.
      await lock();
      await regroup(
        tx,
        distinct.filter(({ row }) => added.has(row.digest)),
      );
      return added;
    });
  }
}

function asText(data: Incoming["data"]) {
  return typeof data === "string" ? data : sql<string>`cast(${data} as text)`;
}
