import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { compressFrameSync } from "lz4-napi";
import protobuf from "protobufjs/minimal.js";
import { compress } from "snappyjs";
import { expect, test, vi } from "vitest";
import { inflate } from "../../../src/ingest/kafka/codecs.js";
import { messagesOf, readRecordBatch } from "../../../src/ingest/kafka/record-batch.js";

const FUZZ = { seed: 14, numRuns: Number(process.env.PLANTRACE_FUZZ_RUNS ?? 200) };
vi.setConfig({ testTimeout: 60_000 + 100 * FUZZ.numRuns });
const FIRST = 2n ** 53n;

/** One uncompressed block, since nothing here writes zstd. */
function zstd(bytes: Buffer): Buffer {
  const header = Buffer.from("28b52ffd0038000000", "hex");
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}
const CODECS = [(bytes: Buffer) => bytes, gzipSync, compress, compressFrameSync, zstd];

const varint = (value: number) => protobuf.Writer.create().sint32(value).finish();
const sized = (bytes: Uint8Array | null) => (bytes ? Buffer.concat([varint(bytes.length), bytes]) : varint(-1));

type Content = { key: Uint8Array | null; value: Uint8Array | null };

/** `damage` changes the records before they are compressed. */
function batchOf(contents: Content[], codec: number, damage = (records: Buffer) => records): Buffer {
  const records = contents.map(({ key, value }, at) =>
    sized(Buffer.concat([varint(0), varint(-70_000 * at), varint(at), sized(key), sized(value), varint(0)])),
  );
  const batch = Buffer.concat([Buffer.alloc(61), CODECS[codec](damage(Buffer.concat(records)))]);
  batch.writeBigInt64BE(FIRST);
  batch.writeInt32BE(batch.length - 12, 8);
  batch.writeInt16BE(codec, 21);
  batch.writeInt32BE(contents.length - 1, 23);
  batch.writeInt32BE(contents.length, 57);
  return batch;
}

async function read(bytes: Buffer) {
  const batch = readRecordBatch(bytes);
  const messages = [];
  if (batch) for await (const message of messagesOf(batch, inflate)) messages.push(message);
  return messages;
}

const part = fc.option(fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.from(bytes)));
const contents = fc.array(fc.record({ key: part, value: part }, { noNullPrototype: true }), { minLength: 1 });
const codec = fc.nat(CODECS.length - 1);
const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(0, 1, 0x7f, 0x80, 0xff)), { maxLength: 5 });

function edited(bytes: Buffer, changes: [number, number][]): Buffer {
  for (const [at, byte] of changes) bytes[at % bytes.length] = byte;
  return bytes;
}

test("a batch gives back its messages in every codec, and nothing while it is cut off", () =>
  fc.assert(
    fc.asyncProperty(contents, codec, fc.nat(), async (written, codec, cut) => {
      const batch = batchOf(written, codec);
      const expected = written.map((content, at) => ({ ...content, offset: FIRST + BigInt(at) }));
      expect(await read(Buffer.concat([batch, batch]))).toEqual(expected);
      expect(readRecordBatch(batch.subarray(0, cut % batch.length))).toBeUndefined();
    }),
    FUZZ,
  ));

test("damage never throws, yields no more than a codec can expand to, and ends at its first fault", () =>
  fc.assert(
    fc.asyncProperty(contents, codec, edits, edits, async (written, codec, inner, outer) => {
      const batch = edited(
        batchOf(written, codec, (records) => edited(records, inner)),
        outer,
      );
      const messages = await read(batch);
      const sound = messages.filter(({ fault }) => !fault);
      const room = batchOf(written, 0).length;
      expect(messages.slice(0, -1).filter(({ fault }) => fault)).toEqual([]);
      expect(
        sound.reduce((sum, { key, value }) => sum + 4 + (key?.length ?? 0) + (value?.length ?? 0), 0),
      ).toBeLessThan(room * 255);
    }),
    FUZZ,
  ));

test("a batch that claims two billion messages ends after those that it has", async () => {
  const batch = batchOf([{ key: null, value: Buffer.from("a") }], 0);
  batch.writeInt32BE(2 ** 31 - 1, 57);
  expect(await read(batch)).toMatchObject([
    { value: Buffer.from("a") },
    { value: batch, fault: { message: "its record batch is damaged" } },
  ]);
});
