import { setImmediate } from "node:timers/promises";
import type { Telemetry } from "../model/telemetry.js";
import { linkKeys } from "../session/sessions.js";
import { inBatches } from "./batches.js";
import type { Database } from "./database.js";
import { type Arrival, regroup } from "./groups.js";
import { digestOf } from "./keys.js";
import type { RecordRow } from "./tables.js";

const TRACE_KEY = "trace:";

interface Incoming extends Arrival {
  readonly row: RecordRow;
}

interface Write {
  readonly incoming: readonly Incoming[];
  resolve(added: number): void;
  reject(error: unknown): void;
}

/** Writes that come in while a commit is under way all go into the next one. */
export class Intake {
  private waiting: Write[] = [];
  private flushing: Promise<void> | undefined;

  constructor(private readonly database: Database) {}

  write(records: readonly Telemetry[]): Promise<number> {
    return new Promise((resolve, reject) => {
      if (records.length === 0) return resolve(0);
      this.waiting.push({ incoming: records.map(prepare), resolve, reject });
      this.flushing ??= this.flush();
    });
  }

  async drain(): Promise<void> {
    await this.flushing;
  }

  private async flush(): Promise<void> {
    while (this.waiting.length > 0) {
      await setImmediate();
      const writes = this.waiting.splice(0);
      try {
        const added = await this.commit(writes.flatMap((write) => write.incoming));
        if (added.size > 0) this.database.events.emit("work");
        for (const write of writes) write.resolve(write.incoming.filter(({ row }) => added.delete(row.digest)).length);
      } catch (error) {
        for (const write of writes) write.reject(error);
      }
    }
    this.flushing = undefined;
  }

  /** Returns the digests of the records that were new. */
  private commit(incoming: readonly Incoming[]): Promise<Set<string>> {
    // One order in every process, or two that insert the same records could deadlock.
    const distinct = [...new Map(incoming.map((each) => [each.row.digest, each])).values()].sort(
      ({ row: a }, { row: b }) =>
        (a.trace_id === b.trace_id ? a.digest < b.digest : a.trace_id < b.trace_id) ? -1 : 1,
    );
    return this.database.transaction(async (tx) => {
      const inserted = await inBatches(distinct, (batch) =>
        tx
          .insertInto("records")
          .values(batch.map(({ row }) => row))
          .onConflict((conflict) => conflict.doNothing())
          .returning("digest"),
      );
      const added = new Set(inserted.map((row) => row.digest));
      if (added.size === 0) return added;
      // The bulk of the write is done by now, so analyzers on PostgreSQL wait for each other only briefly.
      await this.database.engine.lock(tx);
      await regroup(
        tx,
        distinct.filter(({ row }) => added.has(row.digest)),
      );
      return added;
    });
  }
}

function prepare(record: Telemetry): Incoming {
  const data = JSON.stringify(record);
  const digest = digestOf(data);
  const trace = traceKeyOf(record);
  const row = { trace_id: trace, span_id: record.spanId, digest, size: data.length, data };
  return { row, keys: [trace, ...otherKeysOf(record)], size: row.size };
}

/** The key that a record is filed under. */
export function traceKeyOf(record: Telemetry): string {
  return record.traceId || (otherKeysOf(record)[0] ?? digestOf(JSON.stringify(record)));
}

/** A key may name another trace, and must then meet that trace's records. The others may quote content. */
function otherKeysOf(record: Telemetry): string[] {
  return linkKeys(record).map((key) => (key.startsWith(TRACE_KEY) ? key.slice(TRACE_KEY.length) : digestOf(key)));
}
