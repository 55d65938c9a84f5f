// The two places where kafkajs is changed from outside, and the reason why its version is exact.
// test/pipeline/broker.test.ts has a test for each, which fails without it.
import { createRequire } from "node:module";
import type { KafkaMessage } from "kafkajs";
import { type RecordBatch, readRecordBatch } from "./record-batch.js";

/** What a consumer gets for each record batch. Only brokers from before Kafka 0.11 send plain messages. */
export type Fetched = KafkaMessage & { readonly recordBatch?: RecordBatch };

interface Decoder {
  readonly buffer: Buffer;
  readonly offset: number;
  forward(bytes: number): void;
}

const require = createRequire(import.meta.url);

/** Call it once, before the first fetch. */
export function patchKafkajs(): void {
  leaveBatchesPacked();
  stopIdleTimer();
}

/**
 * kafkajs decompresses a whole response before it hands over any of it. A broker limits only the compressed size, so
 * a small response can fill the memory, and a codec that refuses a batch blocks every partition for good.
 */
function leaveBatchesPacked(): void {
  const path = require.resolve("kafkajs/src/protocol/recordBatch/v0/decoder.js");
  const decode = require(path);
  (require.cache[path] as NodeJS.Module).exports = (decoder: Decoder) => {
    const recordBatch = readRecordBatch(decoder.buffer.subarray(decoder.offset));
    if (!recordBatch || recordBatch.isControl) return decode(decoder);
    decoder.forward(recordBatch.bytes.length);
    // With these kafkajs tracks its position, and drops the batches of aborted transactions.
    const batchContext = { producerId: `${recordBatch.producerId}`, inTransaction: recordBatch.isTransactional };
    return { records: [{ offset: `${recordBatch.lastOffset}`, batchContext, recordBatch }] };
  };
}

/** Each connection looks for waiting requests every millisecond, even when it has none. */
function stopIdleTimer(): void {
  const { prototype } = require("kafkajs/src/network/requestQueue/index.js");
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function (this: { pending: unknown[] }): void {
    if (this.pending.length > 0) schedule.call(this);
  };
}
