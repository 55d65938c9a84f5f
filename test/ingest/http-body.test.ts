import { randomBytes } from "node:crypto";
import { PassThrough, Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { bodyReader } from "../../src/ingest/http-body.js";

const MB = 2 ** 20;
const body = (bytes: Buffer, gzip = false) => ({ stream: Readable.from([bytes]), gzip });
const size = async (bytes: Buffer) => bytes.length;

test("bodies that await the store use up the budget, and give it back", async () => {
  const withBody = bodyReader(3 * MB);
  let commit: () => void;
  const waiting = withBody(body(Buffer.alloc(2 * MB)), () => new Promise<void>((resolve) => (commit = resolve)));
  await expect.poll(() => commit).toBeDefined();
  await expect(withBody(body(Buffer.alloc(MB)), size)).rejects.toMatchObject({ reason: "overloaded" });
  await expect(withBody(body(gzipSync(Buffer.alloc(MB)), true), size)).rejects.toMatchObject({ reason: "overloaded" });
  commit();
  await waiting;
  expect(await withBody(body(Buffer.alloc(2 * MB)), size)).toBe(2 * MB);
});

test("a sender that goes away gives its share back", async () => {
  const withBody = bodyReader(3 * MB);
  const stream = new PassThrough();
  const reading = withBody({ stream, gzip: false }, size);
  stream.write(Buffer.alloc(2 * MB), () => stream.destroy());
  await expect(reading).rejects.toMatchObject({ reason: "malformed" });
  expect(await withBody(body(Buffer.alloc(2 * MB)), size)).toBe(2 * MB);
});

test("the largest request fits, and one byte more does not", async () => {
  const packed = (bytes: number) => body(gzipSync(Buffer.alloc(bytes), { level: 1 }), true);
  expect(await bodyReader()(packed(64 * MB), size)).toBe(64 * MB);
  await expect(bodyReader()(packed(64 * MB + 1), size)).rejects.toMatchObject({ reason: "too-large" });
});

test.each([false, true])("chunks of any size give the bytes that were sent (gzip: %s)", async (gzip) => {
  for (const length of [0, 1, 16_384, 16_385, 100_000]) {
    const bytes = randomBytes(length);
    const sent = gzip ? gzipSync(bytes) : bytes;
    const stream = Readable.from([sent.subarray(0, 1), sent.subarray(1, 20_000), sent.subarray(20_000)]);
    const got = await bodyReader()({ stream, gzip }, async (all) => all);
    expect([got.equals(bytes), got.buffer.byteLength]).toEqual([true, length]);
  }
});

/** A body that has sent this much and is not done. */
async function begun(withBody, bytes: number) {
  const stream = new PassThrough();
  const outcome = withBody({ stream, gzip: false }, size).catch((error) => error.reason);
  if (bytes > 0) stream.write(Buffer.alloc(bytes));
  await setImmediate();
  return { stream, outcome };
}

function stopClock() {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
}

test("requests that send nothing hold nothing", async () => {
  stopClock();
  const withBody = bodyReader(3 * MB);
  await Promise.all(Array.from({ length: 1000 }, () => begun(withBody, 0)));
  expect(await withBody(body(Buffer.alloc(2.9 * MB)), size)).toBe(Math.floor(2.9 * MB));
});

test.each([
  ["stalls", 0],
  ["trickles", 1000],
])("a body that %s is evicted when its room is needed, and no sooner", async (_, bytesPerStep) => {
  stopClock();
  const withBody = bodyReader(8 * MB);
  const [first, second] = [await begun(withBody, 3 * MB), await begun(withBody, 3 * MB)];
  for (let step = 0; step < 20; step++) {
    vi.advanceTimersByTime(100);
    for (const { stream } of [first, second]) stream.write(Buffer.alloc(bytesPerStep));
    await setImmediate();
  }
  expect(await withBody(body(Buffer.alloc(4 * MB)), size)).toBe(4 * MB);
  second.stream.end();
  expect([await first.outcome, await second.outcome]).toEqual(["overloaded", 3 * MB + 20 * bytesPerStep]);
  expect(await withBody(body(Buffer.alloc(7.5 * MB)), size)).toBe(7.5 * MB);
  await expect(withBody(body(Buffer.alloc(8 * MB)), size)).rejects.toMatchObject({ reason: "overloaded" });
});

test("a body that keeps pace is not evicted, and small requests pass beside it", async () => {
  stopClock();
  const withBody = bodyReader(8 * MB);
  const large = await begun(withBody, 4 * MB);
  for (let step = 0; step < 4; step++) {
    vi.advanceTimersByTime(900);
    large.stream.write(Buffer.alloc(step < 3 ? MB : MB - 65_536));
    await setImmediate();
  }
  await expect(withBody(body(Buffer.alloc(MB)), size)).rejects.toMatchObject({ reason: "overloaded" });
  expect(await withBody(body(Buffer.alloc(100_000)), size)).toBe(100_000);
  large.stream.end();
  expect(await large.outcome).toBe(8 * MB - 65_536);
});
