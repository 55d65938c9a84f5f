import { setTimeout } from "node:timers/promises";
import type pg from "pg";

const MEAN_GAP_MS = 20;

/**
 * Looks at the locks at random moments while `task` runs. Gives the share of looks at which one process had the store's
 * advisory lock to itself, and that at which any waited for a lock of any kind, a row's too.
 */
export async function lockShares(client: pg.Client, task: Promise<unknown>) {
  const counts = { looks: 0, held: 0, awaited: 0 };
  let isDone = false;
  const done = task.finally(() => (isDone = true));
  const look = async () => {
    while (!isDone) {
      const { rows } = await client.query({
        name: "lock",
        text: "select granted from pg_locks where not granted or (locktype = 'advisory' and mode = 'ExclusiveLock')",
      });
      counts.looks++;
      if (rows.some(({ granted }) => granted)) counts.held++;
      if (rows.some(({ granted }) => !granted)) counts.awaited++;
      await setTimeout(2 * MEAN_GAP_MS * Math.random());
    }
  };
  await Promise.all([done, look()]);
  return { held: counts.held / counts.looks, awaited: counts.awaited / counts.looks };
}
