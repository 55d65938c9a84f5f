import { InputError } from "../model/input-error.js";
import { MAX_LIGHT_BYTES } from "../model/limits.js";
import type { Encoding } from "../otlp/decode.js";
import { LimitError } from "../otlp/limits.js";
import type { Signal } from "../otlp/request.js";
import type { Store } from "../store/store.js";
import type * as jobs from "./jobs/decoding.js";
import { BrokenJob, Pool, type PoolOptions } from "./pool.js";

const TOO_COSTLY = "decoding it takes more time or memory than a job may have";

/** Decodes what senders send, away from the thread that serves them, and stores it. */
export class Decoder {
  private readonly pool: Pool<typeof jobs>;

  constructor(
    private readonly store: Pick<Store, "writeParcels">,
    options: PoolOptions,
  ) {
    this.pool = new Pool("decoding", options);
  }

  /** Resolves once the records are durable. A request that is of no use is an `InputError`. */
  async take(
    bytes: Uint8Array,
    encoding: Encoding,
    signal: Signal,
    admit?: (held: readonly (Uint8Array | string)[]) => void,
  ): Promise<{ taken: number; rejected: string[] }> {
    const decoded = await this.run("request", { bytes, encoding, signal }, bytes.length);
    if ("reason" in decoded) throw errorOf(decoded);
    admit?.([...decoded.parcels, ...decoded.rejected]);
    await this.store.writeParcels(decoded.parcels);
    return { taken: decoded.taken, rejected: decoded.rejected };
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  /** A job that breaks is tried again before its input is blamed, since the sender then drops that. */
  private async run<Name extends keyof typeof jobs>(
    name: Name,
    input: Parameters<(typeof jobs)[Name]>[0],
    bytes: number,
  ): Promise<ReturnType<(typeof jobs)[Name]> | jobs.Refusal> {
    for (const lane of [bytes > MAX_LIGHT_BYTES ? "heavy" : "light", "heavy"] as const) {
      try {
        return await this.pool.run(name, input, lane);
      } catch (error) {
        if (!(error instanceof BrokenJob) || this.pool.isClosed) throw error;
      }
    }
    return { reason: TOO_COSTLY, isTooLarge: true };
  }
}

function errorOf({ reason, isTooLarge }: jobs.Refusal): InputError {
  return isTooLarge ? new LimitError(reason) : new InputError(reason);
}
