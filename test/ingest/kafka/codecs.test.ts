import { gzipSync } from "node:zlib";
import { compressFrameSync } from "lz4-napi";
import { compress } from "snappyjs";
import { expect, test } from "vitest";
import { type Codec, inflate, MAX_BATCH_BYTES } from "../../../src/ingest/kafka/codecs.js";
import { LimitError } from "../../../src/otlp/limits.js";

const BLOCK = 128 * 1024;
const block = Buffer.alloc(BLOCK, "a");

function xerial(blocks: number): Buffer {
  const compressed = compress(block);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(compressed.length);
  const header = Buffer.from("\x82SNAPPY\0\0\0\0\x01\0\0\0\x01", "latin1");
  return Buffer.concat([header, ...Array(blocks).fill([length, compressed]).flat()]);
}

/** A frame of run-length blocks, with a window of one block and no declared size. */
function zstd(blocks: number): Buffer {
  const run = (isLast: boolean) => Buffer.from([isLast ? 3 : 2, 0, 0x10, 0x61]);
  const runs = Array.from({ length: blocks }, (_, at) => run(at === blocks - 1));
  return Buffer.concat([Buffer.from("28b52ffd0038", "hex"), ...runs]);
}

const repeated = (blocks: number) => Buffer.alloc(blocks * BLOCK, "a");
const WRITERS: [Codec, (blocks: number) => Buffer][] = [
  ["gzip", (blocks) => Buffer.concat(Array(blocks).fill(gzipSync(block)))],
  ["snappy", xerial],
  ["lz4", (blocks) => compressFrameSync(repeated(blocks))],
  ["lz4", (blocks) => compressFrameSync(repeated(blocks), { blockChecksums: true, contentChecksum: true })],
  ["zstd", zstd],
];

test.each(WRITERS)("%s is read up to the limit, and refused past it or when cut off", async (codec, write) => {
  const most = MAX_BATCH_BYTES / BLOCK;
  expect((await inflate(codec, write(most))).equals(repeated(most))).toBe(true);
  await expect(inflate(codec, write(most + 100))).rejects.toThrow(LimitError);
  await expect(inflate(codec, write(3).subarray(0, -9))).rejects.toThrow();
});

test("a bare snappy block is refused by the size that it declares", async () => {
  expect((await inflate("snappy", compress(block))).equals(block)).toBe(true);
  await expect(inflate("snappy", Buffer.from("ffffffff07", "hex"))).rejects.toThrow(LimitError);
});
