import { InputError } from "../../model/input-error.js";
import { decodeRequest, type Encoding } from "../../otlp/decode.js";
import { LimitError } from "../../otlp/limits.js";
import type { Signal } from "../../otlp/request.js";
import { type Parcel, pack } from "../../store/parcels.js";

/** An error loses its class on the way to another thread, so a refusal is a value. */
export interface Refusal {
  readonly reason: string;
  readonly isTooLarge: boolean;
}

export function request(job: {
  bytes: Uint8Array;
  encoding: Encoding;
  signal: Signal;
}): { parcels: Parcel[]; taken: number; rejected: string[] } | Refusal {
  try {
    const { records, rejected } = decodeRequest(job.bytes, job.encoding, job.signal);
    return { parcels: [...pack(records)], taken: records.length, rejected };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { reason: error.message, isTooLarge: error instanceof LimitError };
  }
}
