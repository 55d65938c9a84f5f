import { deserialize, serialize } from "node:v8";
import { isAgentRecord } from "../dialects/read.js";
import type { Telemetry } from "../model/telemetry.js";
import { linkKeys } from "../session/sessions.js";
import type { Arrival } from "./groups.js";
import { digestOf } from "./keys.js";
import type { RecordRow } from "./tables.js";

const TRACE_KEY = "trace:";
const PARCEL_BYTES = 2 * 1024 * 1024;
/** A longer record stays bytes on its way to the database, so it never enters the heap of the thread that stores it. */
const MAX_STRING_LENGTH = 256 * 1024;

/** Some records that are ready to be stored, as bytes, which cross threads quickly and take no heap while they wait. */
export type Parcel = Uint8Array;

export interface Incoming extends Arrival {
  readonly row: Omit<RecordRow, "data">;
  readonly data: string | Uint8Array;
}

/** Does all the work on records that needs no database. */
export function* pack(records: Iterable<Telemetry>): Generator<Parcel> {
  let parcel: Incoming[] = [];
  let bytes = 0;
  for (const record of records) {
    const incoming = prepare(record);
    if (bytes > 0 && bytes + incoming.size > PARCEL_BYTES) {
      yield serialize(parcel);
      [parcel, bytes] = [[], 0];
    }
    parcel.push(incoming);
    bytes += incoming.size;
  }
  if (parcel.length > 0) yield serialize(parcel);
}

export function unpack(parcel: Parcel): Incoming[] {
  return deserialize(parcel);
}

function prepare(record: Telemetry): Incoming {
  const json = JSON.stringify(record);
  const trace = traceKeyOf(record);
  const size = json.length;
  const from_agent = Number(isAgentRecord(record));
  const row = { trace_id: trace, span_id: record.spanId, digest: digestOf(json), size, from_agent };
  const data = size > MAX_STRING_LENGTH ? Buffer.from(json) : json;
  return { row, data, keys: [trace, ...otherKeysOf(record)], size };
}

/** The key that a record is filed under. */
export function traceKeyOf(record: Telemetry): string {
  return record.traceId || (otherKeysOf(record)[0] ?? digestOf(JSON.stringify(record)));
}

/** A key may name another trace, and must then meet that trace's records. The others may quote content. */
function otherKeysOf(record: Telemetry): string[] {
  return linkKeys(record).map((key) => (key.startsWith(TRACE_KEY) ? key.slice(TRACE_KEY.length) : digestOf(key)));
}
