import { Decompress } from "fzstd";
import { InputError } from "../model/input-error.js";

/** Small enough that one slice of a bomb inflates to no more than the size limit. */
const SLICE_BYTES = 2048;

/** Yields all that was readable before it throws on a cut or damaged file. Codex packs its older transcripts so. */
export async function* unzstd(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const inflated: Buffer[] = [];
  const inflater = new Decompress((part) => inflated.push(Buffer.from(part)));
  function* push(slice: Uint8Array, isLast: boolean): Iterable<Buffer> {
    let failure: unknown;
    try {
      inflater.push(slice, isLast);
    } catch (error) {
      failure = error;
    }
    yield* inflated.splice(0);
    if (failure) throw new InputError("the zstd data is cut off or damaged; what came before was read");
  }
  for await (const chunk of source) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) yield* push(chunk.subarray(at, at + SLICE_BYTES), false);
  }
  yield* push(new Uint8Array(), true);
}
