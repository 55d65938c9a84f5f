import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { relative, sep } from "node:path";
import type { Command } from "commander";
import { type TranscriptFolder, transcriptFolders } from "../formats/transcripts/folders.js";
import { groupFiles } from "../ingest/file-groups.js";
import { newReading, type Reading, sessionsIn } from "../ingest/files.js";
import { type Found, findFiles } from "../ingest/paths.js";
import type { Session } from "../model/session.js";
import type { Attributes } from "../model/telemetry.js";
import { counted } from "../render/text/layout.js";
import { type AnalyzeOptions, report, withAnalyzeOptions } from "./analyze.js";
import { sinceOption } from "./store-options.js";
import { complain } from "./terminal.js";

export function register(program: Command): void {
  const command = program
    .command("scan")
    .description("check the sessions that Claude Code, Codex and Gemini CLI have kept on this machine")
    .addOption(sinceOption("were active"));
  withAnalyzeOptions(command).action((options: AnalyzeOptions & { since?: number }) => {
    const reading = newReading();
    return report(sessionsHere(reading, options.since), reading, options);
  });
}

async function* sessionsHere(reading: Reading, since = 0): AsyncGenerator<Session> {
  const folders = transcriptFolders();
  const files = (await Promise.all(folders.map((folder) => transcriptsIn(folder, reading.problems)))).flat();
  const groups = await groupFiles(files);
  const recent = groups.filter((group) => group.some(({ modified }) => modified >= since));
  let [older, found] = [groups.length - recent.length, 0];
  for await (const session of sessionsIn(recent, reading, thisMachine())) {
    if (session.end < since) older++;
    else {
      found++;
      yield session;
    }
  }
  if (found > 0) return;
  for (const { agent, path, variable } of folders) {
    const count = files.filter((file) => file.path.startsWith(path + sep)).length;
    const held = existsSync(path) ? counted(count, "transcript") : "no such folder";
    complain("note", `looked for ${agent} in ${path} (${held}; ${variable} moves it)`);
  }
  if (older > 0) complain("note", `no session was active since ${new Date(since).toISOString()}`);
  else reading.problems.push("found no sessions, so nothing was checked; `plantrace analyze PATH` reads other places");
}

async function transcriptsIn({ path, holds }: TranscriptFolder, problems: string[]): Promise<Found[]> {
  const files = existsSync(path) ? await findFiles([path], problems) : [];
  return files.filter((file) => holds.test(relative(path, file.path).replaceAll(sep, "/")));
}

function thisMachine(): Attributes {
  try {
    return { "host.name": hostname(), "user.name": userInfo().username };
  } catch {
    // A container may run as a user that has no name.
    return { "host.name": hostname() };
  }
}
