import { setTimeout } from "node:timers/promises";
import type pg from "pg";

const MEAN_GAP_MS = 20;

/** Looks at the store's advisory lock at random moments while `task` runs. Gives the shares of those looks. */
export async function lockShares(client: pg.Client, task: Promise<unknown>) {
  const counts = { looks: 0, held: 0, awaited: 0 };
  let isDone = false;
  const done = task.finally(() => (isDone = true));
  const look = async () => {
    while (!isDone) {
      const { rows } = await client.query({
        name: "lock",
        text: "select granted from pg_locks where locktype = 'advisory'",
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
