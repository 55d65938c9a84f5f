// Kafka's record batch: https://kafka.apache.org/documentation/#recordbatch
import protobuf from "protobufjs/minimal.js";
import { InputError } from "../../model/input-error.js";
import { LimitError } from "../../otlp/limits.js";
import type { Message } from "./broker.js";
import type { Codec, Inflate } from "./codecs.js";

/** Where each field of the header starts. The length counts the bytes that follow it. */
const AT = { firstOffset: 0, length: 8, attributes: 21, lastOffsetDelta: 23, producerId: 43, count: 57, records: 61 };
const CODECS: readonly (Codec | undefined)[] = [undefined, "gzip", "snappy", "lz4", "zstd"];
const CODEC_MASK = 0x07;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;

/** Messages as a producer packed them, not yet decompressed. */
export interface RecordBatch {
  readonly bytes: Buffer;
  readonly firstOffset: bigint;
  readonly lastOffset: bigint;
  readonly producerId: bigint;
  readonly isTransactional: boolean;
  /** The end of a transaction, which holds no messages. */
  readonly isControl: boolean;
}

/** The batch that `fetched` starts with. Undefined if it is cut off, as the last one of a fetch may be. */
export function readRecordBatch(fetched: Buffer): RecordBatch | undefined {
  if (fetched.length < AT.records) return undefined;
  const size = AT.length + 4 + fetched.readInt32BE(AT.length);
  if (size < AT.records || size > fetched.length) return undefined;
  const firstOffset = fetched.readBigInt64BE(AT.firstOffset);
  const attributes = fetched.readInt16BE(AT.attributes);
  return {
    bytes: fetched.subarray(0, size),
    firstOffset,
    lastOffset: firstOffset + BigInt(fetched.readInt32BE(AT.lastOffsetDelta)),
    producerId: fetched.readBigInt64BE(AT.producerId),
    isTransactional: (attributes & TRANSACTIONAL) !== 0,
    isControl: (attributes & CONTROL) !== 0,
  };
}

/** Never throws. What cannot be read becomes one last message, which has a `fault` and the whole batch as its value. */
export async function* messagesOf(
  { bytes, firstOffset, lastOffset }: RecordBatch,
  inflate: Inflate,
): AsyncGenerator<Message> {
  try {
    const codec = CODECS[bytes.readInt16BE(AT.attributes) & CODEC_MASK];
    const packed = bytes.subarray(AT.records);
    const { buffer, byteOffset, length } = codec ? await inflate(codec, packed) : packed;
    const records = protobuf.Reader.create(Buffer.from(buffer, byteOffset, length));
    for (let left = bytes.readInt32BE(AT.count); left > 0; left--) {
      const message = readRecord(sized(records) ?? Buffer.alloc(0), firstOffset);
      if (message.offset < firstOffset || message.offset > lastOffset) throw new RangeError("not of this batch");
      yield message;
    }
  } catch (error) {
    const fault = error instanceof LimitError ? error : new InputError("its record batch is damaged");
    yield { offset: lastOffset, key: null, value: bytes, fault };
  }
}

/** Kafka's variable-length numbers are protobuf's signed ones. The headers, which come last, are of no use here. */
function readRecord(record: Buffer, firstOffset: bigint): Message {
  const reader = protobuf.Reader.create(record);
  // The attributes and the time.
  reader.skip(1).skip();
  return { offset: firstOffset + BigInt(reader.sint32()), key: sized(reader), value: sized(reader) };
}

function sized(reader: protobuf.Reader): Buffer | null {
  const length = reader.sint32();
  if (length < 0) return null;
  const from = reader.pos;
  return (reader.skip(length).buf as Buffer).subarray(from, from + length);
}
