import pLimit from "p-limit";
import { MAX_LIGHT_BYTES } from "../model/limits.js";
import type { Policy } from "../policy/policy.js";
import type { LoadedGroup } from "../store/load.js";
import type { Store } from "../store/store.js";
import type * as jobs from "./jobs/views.js";
import { Pool, type PoolOptions } from "./pool.js";

const AUDITED_SESSIONS = 200;
/** Each holds its sessions' records in memory. */
const AT_ONCE = 4;

/** What the API works out from a session's records. It has its own pool, so that no reader holds up an alert. */
export class Views {
  private readonly pool: Pool<typeof jobs>;
  private readonly inTurn = pLimit(AT_ONCE);

  constructor(
    private readonly store: Store,
    private readonly policy: () => Policy,
    options: PoolOptions,
  ) {
    this.pool = new Pool("views", options, false);
  }

  /** As JSON. */
  transcript(session: string): Promise<string | undefined> {
    return this.inTurn(async () => {
      const records = await this.store.recordsOfSession(session);
      return records && this.run("transcript", { ...records, policy: this.settings() }, [records.group]);
    });
  }

  /** As JSON. */
  audit(agent: string): Promise<string | undefined> {
    return this.inTurn(async () => {
      const records = await this.store.recordsOfAgent(agent, AUDITED_SESSIONS);
      return this.run("audit", { ...records, policy: this.settings() }, records.groups);
    });
  }

  deleteSession(session: string): Promise<boolean> {
    return this.inTurn(() =>
      this.store.deleteSession(session, (records) => this.run("share", records, [records.group])),
    );
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private settings(): string {
    return JSON.stringify(this.policy().settings);
  }

  private run<Name extends keyof typeof jobs>(
    name: Name,
    input: Parameters<(typeof jobs)[Name]>[0],
    groups: readonly LoadedGroup[],
  ): Promise<ReturnType<(typeof jobs)[Name]>> {
    const isLight = groups.every(({ bytes, breaks }) => bytes <= MAX_LIGHT_BYTES && breaks === 0);
    return this.pool.runEither(name, input, isLight ? "light" : "heavy");
  }
}
