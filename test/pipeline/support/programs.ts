import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const BUILD = fileURLToPath(new URL("../programs/build.sh", import.meta.url));
const START_MS = 180_000;

/** The folder with `otelcol` and Kafka's jars. */
export const PROGRAMS = execFileSync(BUILD, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

let nextPort = randomInt(20_000, 30_000);

/** Below the ports that the system hands out, so that no connection takes it while its program is stopped. */
export async function freePort(): Promise<number> {
  const port = nextPort++;
  const server = createServer().listen(port, "127.0.0.1");
  return once(server, "listening").then(
    () => once(server.close(), "close").then(() => port),
    () => freePort(),
  );
}

/** A program that can be stopped and started again. It is ready when its output matches `ready`. */
export function daemon(command: string, args: string[], ready: RegExp, env: object) {
  let output = "";
  let stop = async (_signal: NodeJS.Signals) => {};
  let pid: number;
  return {
    output: () => output,
    pid: () => pid,
    async start() {
      const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env } });
      const closed = once(child, "close");
      const kill = () => child.kill("SIGKILL");
      process.once("exit", kill);
      pid = child.pid;
      stop = async (signal) => {
        child.kill(signal);
        await closed;
        process.off("exit", kill);
      };
      output = "";
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
      for (const end = Date.now() + START_MS; !ready.test(output); await sleep(50))
        if (child.exitCode !== null || Date.now() > end) throw new Error(`${command} did not start: ${output}`);
    },
    stop: (signal: NodeJS.Signals = "SIGTERM") => stop(signal),
  };
}
