import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export type Server = Awaited<ReturnType<typeof listening>>;

export async function withServer<Result>(
  args: string[],
  task: (server: Server) => Promise<Result>,
  nodeFlags: string[] = [],
): Promise<Result> {
  const cwd = mkdtempSync(join(tmpdir(), "plantrace-bench-"));
  const child = spawn(process.execPath, [
    ...nodeFlags,
    MAIN,
    "serve",
    "--port",
    "0",
    "--store",
    join(cwd, "plantrace.db"),
    ...args,
  ]);
  const exit = once(child, "exit");
  try {
    return await task(await listening(child));
  } finally {
    child.kill();
    await exit;
    rmSync(cwd, { recursive: true });
  }
}

async function listening(child: ReturnType<typeof spawn>) {
  const alerts = createInterface(child.stdout);
  const [first] = await once(createInterface(child.stderr), "line");
  if (!first.startsWith("{")) throw new Error(first);
  const { url } = JSON.parse(first);
  const metric = async (name: string): Promise<number> =>
    Number(new RegExp(`^${name} (.*)`, "m").exec(await (await fetch(`${url}/metrics`)).text())?.[1]);
  return {
    url,
    pid: child.pid,
    alerts,
    metric,
    get: async (path: string) => (await fetch(url + path)).json(),
    async send(body: string): Promise<void> {
      for (;;) {
        const response = await fetch(`${url}/v1/traces`, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body,
        });
        const text = await response.text();
        if (response.ok) return;
        if (!response.headers.has("retry-after")) throw new Error(`${response.status}: ${text}`);
        await setTimeout(1000 * Number(response.headers.get("retry-after")));
      }
    },
    async drained(): Promise<void> {
      while ((await metric("plantrace_backlog_sessions")) !== 0) await setTimeout(50);
    },
  };
}
