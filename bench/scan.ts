// `plantrace scan` on generated transcripts in a scratch home folder, beside parsing their lines and nothing else.
//   npm run bench:scan -- [MB] [FOLDER to keep them in]
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { AGENTS } from "./scan/transcripts.js";
import { work } from "./scan/work.js";

const megabytes = Number(process.argv[2] ?? 500);
const home = process.argv[3] ?? mkdtempSync(join(tmpdir(), "plantrace-scan-"));

const PARSE = `
  import { createReadStream, readdirSync } from "node:fs";
  import { createInterface } from "node:readline";
  for (const name of readdirSync(process.env.HOME, { recursive: true }).filter((name) => name.endsWith(".jsonl")))
    for await (const line of createInterface({ input: createReadStream(process.env.HOME + "/" + name) })) JSON.parse(line);`;
/** Each process of a run, the supervisor too, leaves what it used. */
const METER = `
  import { appendFileSync } from "node:fs";
  import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => appendFileSync(process.env.HOME + "/used", JSON.stringify(process.resourceUsage()) + "\\n"));`;

function measure(args: string[]): { wall: number; cpu: number; megabytes: number; stdout: string } {
  writeFileSync(join(home, "used"), "");
  const start = performance.now();
  const meter = `data:text/javascript,${encodeURIComponent(METER)}`;
  const run = spawnSync(process.execPath, ["--import", meter, ...args], { env: { HOME: home }, encoding: "utf8" });
  const wall = (performance.now() - start) / 1000;
  if (run.status === 2 || run.status === null) throw new Error(run.stderr);
  const used = readFileSync(join(home, "used"), "utf8").trim().split("\n");
  const sum = (of: (usage: NodeJS.ResourceUsage) => number): number =>
    used.reduce((total, line) => total + of(JSON.parse(line)), 0);
  const cpu = sum((usage) => usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { wall, cpu, megabytes: sum((usage) => usage.maxRSS) / 1024, stdout: run.stdout };
}

try {
  let time = Date.parse("2026-12-01T09:00:00Z");
  const now = (): string => {
    time += 1500;
    return new Date(time).toISOString();
  };
  for (let bytes = 0; bytes < megabytes * 1e6; ) {
    for (const [write, pathOf] of AGENTS) {
      const id = randomUUID();
      const text = Array.from(write(id, work(), now), (row) => `${JSON.stringify(row)}\n`).join("");
      mkdirSync(dirname(join(home, pathOf(id))), { recursive: true });
      writeFileSync(join(home, pathOf(id)), text);
      bytes += Buffer.byteLength(text);
    }
  }
  const parse = measure(["--input-type=module", "-e", PARSE]);
  const scan = measure(["dist/cli/main.js", "scan"]);
  console.log(`${megabytes} MB: ${/^[\d,]+ sessions?, .*/m.exec(scan.stdout)?.[0]}`);
  for (const [name, { wall, cpu, megabytes }] of Object.entries({ parse, scan }))
    console.log(`${name}\t${wall.toFixed(1)} s\t${cpu.toFixed(1)} s of CPU\t${Math.round(megabytes)} MB at the peak`);
  console.log(`scan / parse\t${(scan.wall / parse.wall).toFixed(1)}\t${(scan.cpu / parse.cpu).toFixed(1)} by CPU`);
} finally {
  if (process.argv[3] === undefined) rmSync(home, { recursive: true });
}
