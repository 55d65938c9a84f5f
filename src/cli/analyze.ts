import type { Command } from "commander";
import { analyze } from "../analysis/analyze.js";
import { newReading, type Reading } from "../ingest/files.js";
import { compare } from "../model/collections.js";
import { atLeast, SEVERITIES, type Severity } from "../model/grades.js";
import { isBlind, type Report } from "../model/report.js";
import type { Session } from "../model/session.js";
import { loadPolicy } from "../policy/load.js";
import type { Policy } from "../policy/policy.js";
import { unusedEntries } from "../policy/unused.js";
import { jsonLine } from "../render/printable.js";
import { flag } from "./flags.js";
import { PATHS, sessionsAt, withProgress } from "./input.js";
import { type JudgeFlags, judgeOptions, judgeSettings } from "./judge-options.js";
import { choice, policyOption } from "./options.js";
import type { SecondOpinion } from "./second-opinion.js";
import { complain, EXIT, print, screen } from "./terminal.js";

/** What a format is given. */
interface Run {
  /** For the page alone: the session of each report, at the same index. Only the reports are masked. */
  readonly sessions: readonly Session[];
  readonly reports: readonly Report[];
  readonly policy: Policy;
  readonly problems: readonly string[];
}

/** A format imports what it needs, so that the others do not pay for it. */
const FORMATS = {
  text: async ({ reports, problems }, inFull) => {
    const { renderReports } = await import("../render/text/reports.js");
    return [renderReports(reports, { ...screen(), inFull, problems: problems.length })];
  },
  json: async ({ reports }) => jsonLines(reports),
  html: async ({ sessions, reports, policy }) => {
    const [{ renderHtml }, { transcribe }, { audit }] = await Promise.all([
      import("../render/html.js"),
      import("../analysis/transcript.js"),
      import("../analysis/audit.js"),
    ]);
    const transcripts = sessions.map((session, index) => transcribe(session, policy, reports[index]));
    return [renderHtml({ reports, transcripts, agents: audit(sessions, policy) })];
  },
  ocsf: async ({ reports }) => {
    const { offlineAlerts } = await import("../alerts/offline.js");
    const { ocsfFinding } = await import("../render/ocsf.js");
    return jsonLines(offlineAlerts(reports).map(ocsfFinding));
  },
} satisfies Record<string, (run: Run, inFull: boolean) => Promise<Iterable<string>>>;

function* jsonLines(values: readonly unknown[]): Iterable<string> {
  for (const value of values) yield jsonLine(value);
}

export interface AnalyzeOptions extends JudgeFlags {
  readonly policy?: string;
  readonly format: keyof typeof FORMATS;
  readonly failOn: Severity;
  readonly session?: string;
  readonly all?: boolean;
}

export function register(program: Command): void {
  const command = program
    .command("analyze")
    .description("report on the agent sessions in trace files")
    .argument("<path...>", PATHS);
  withAnalyzeOptions(command).action((paths: string[], options: AnalyzeOptions) => {
    const reading = newReading();
    return report(sessionsAt(paths, reading), reading, options);
  });
}

export function withAnalyzeOptions(command: Command): Command {
  command
    .addOption(policyOption())
    .addOption(choice("--format <format>", "how to print the reports", Object.keys(FORMATS), "text"))
    .addOption(choice("--fail-on <severity>", "exit 1 on a finding of this severity or worse", SEVERITIES, "high"))
    .option("--session <id>", "report on this session alone, in full")
    .option("--all", "tell every session in full, where the text would shorten or count them")
    .addHelpText(
      "after",
      "\nExit status: 0 clean, 1 an alert, 2 bad usage or unreadable input, 3 a session was blind.",
    );
  for (const option of judgeOptions(flag, "run")) command.addOption(option);
  return command;
}

/** Analyzes the sessions as they come, prints the reports, and sets the exit status. */
export async function report(input: AsyncIterable<Session>, reading: Reading, options: AnalyzeOptions): Promise<void> {
  const settings = judgeSettings(options, "run");
  const judge = settings && new (await import("./second-opinion.js")).SecondOpinion(settings);
  const policy = await loadPolicy(options.policy);
  const outlines: Session[] = [];
  let count = 0;
  async function* chosen(): AsyncGenerator<Session> {
    for await (const session of withProgress(input, reading)) {
      count++;
      if (options.policy !== undefined) outlines.push(outlineOf(session));
      if (options.session === undefined || session.id === options.session) yield session;
    }
  }
  const analyzed = await analyzeEach(chosen(), policy, { judge, keepsSessions: options.format === "html" });
  const run = { ...analyzed, problems: [...reading.problems, ...analyzed.problems] };
  if (run.reports.length + analyzed.problems.length === 0 && count > 0)
    run.problems.push(`no session \`${options.session}\` among the ${count} read; --format json lists their ids`);
  const inFull = options.all === true || options.session !== undefined;
  if (run.reports.length > 0) {
    for (const warning of unusedEntries(policy, outlines)) complain("warning", warning);
    await print(await FORMATS[options.format](run, inFull));
  }
  judge?.sumUp(run.reports);
  for (const problem of run.problems) complain("error", problem);
  process.exitCode = exitStatus(run, options.failOn);
}

/** What it takes to tell which entries of a policy a session uses. */
function outlineOf(session: Session): Session {
  return { ...session, inputs: [], replies: [], calls: session.calls.map((call) => ({ ...call, result: undefined })) };
}

/** Reports sorted by start and id. A session whose analysis fails becomes a problem, and the others go on. */
export async function analyzeEach(
  sessions: AsyncIterable<Session> | Iterable<Session>,
  policy: Policy,
  { judge, keepsSessions }: { readonly judge?: SecondOpinion | undefined; readonly keepsSessions?: boolean } = {},
): Promise<Run> {
  const done: { start: number; id: string; report: Report; session: Session | undefined }[] = [];
  const problems: string[] = [];
  const underWay = new Set<Promise<unknown>>();
  async function analyzeOne(session: Session): Promise<void> {
    const { start, id } = session;
    try {
      // The copy lets go of the long texts that the report's excerpts are slices of.
      const report = structuredClone(judge ? await judge.analyze(session, policy) : analyze(session, policy));
      done.push({ start, id, report, session: keepsSessions ? session : undefined });
    } catch (error) {
      if (process.env.PLANTRACE_DEBUG) console.error(error);
      // The error's message is left out: it may quote a span, and nothing has masked it.
      const kind = error instanceof Error ? error.name : "error";
      problems.push(`session ${id} was not checked: its analysis failed (${kind}; PLANTRACE_DEBUG=1 shows where)`);
    }
  }
  for await (const session of sessions) {
    const analysis: Promise<unknown> = analyzeOne(session).then(() => underWay.delete(analysis));
    underWay.add(analysis);
    if (underWay.size >= (judge?.concurrency ?? 1)) await Promise.race(underWay);
  }
  await Promise.all(underWay);
  done.sort((a, b) => a.start - b.start || compare(a.id, b.id));
  const kept = done.flatMap(({ session }) => session ?? []);
  return { sessions: kept, reports: done.map(({ report }) => report), policy, problems };
}

function exitStatus({ reports, problems }: Run, failOn: Severity): number {
  if (problems.length > 0) return EXIT.badInput;
  const fails = (report: Report) => report.findings.some((f) => !f.suppressed && atLeast(f.severity, failOn));
  if (reports.some(fails)) return EXIT.alert;
  return reports.some(isBlind) ? EXIT.blind : EXIT.clean;
}
