import type { Command } from "commander";
import { type Groups, groupFiles } from "../ingest/file-groups.js";
import { noteNothingFound, sessionsIn } from "../ingest/files.js";
import { bytesIn, findFiles } from "../ingest/paths.js";
import { compare } from "../model/collections.js";
import { atLeast, SEVERITIES, type Severity } from "../model/grades.js";
import { isBlind, type Report } from "../model/report.js";
import type { Session } from "../model/session.js";
import { loadPolicy } from "../policy/load.js";
import type { Policy } from "../policy/policy.js";
import { unusedEntries } from "../policy/unused.js";
import { jsonLine } from "../render/printable.js";
import { type Checking, checkSessions, newChecking, type Selection } from "./checking.js";
import { checkInThreads, isWorthThreads } from "./checking-threads.js";
import { flag } from "./flags.js";
import { howFar, noteStandardInput, PATHS } from "./input.js";
import { type JudgeFlags, judgeOptions, judgeSettings } from "./judge-options.js";
import { choice, policyOption } from "./options.js";
import { complain, EXIT, print, screen, withProgress } from "./terminal.js";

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
    noteStandardInput(paths);
    const find = async (problems: string[]) => groupFiles(await findFiles(paths, problems));
    return report({ find, conclude: (checking) => checking.counts.found > 0 || noteNothingFound(checking) }, options);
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

/** Where a command's sessions come from. */
interface Input extends Pick<Selection, "since" | "resource"> {
  readonly logsProgress?: boolean;
  find(problems: string[]): Promise<Groups>;
  /** Says what is amiss with the input as a whole, such as that it held no session. */
  conclude(checking: Checking): void;
}

/** Analyzes the sessions as they are read, prints the reports, and sets the exit status. */
export async function report(input: Input, options: AnalyzeOptions): Promise<void> {
  const settings = judgeSettings(options, "run");
  const judge = settings && new (await import("./second-opinion.js")).SecondOpinion(settings);
  const policy = await loadPolicy(options.policy);
  const checking = newChecking();
  const { checked, counts, outlines, problems } = checking;
  const selection: Selection = {
    since: input.since,
    resource: input.resource,
    session: options.session,
    keepsOutlines: options.policy !== undefined,
    keepsSessions: options.format === "html",
  };
  async function checkAll(): Promise<void> {
    const groups = await input.find(problems);
    checking.bytesInAll = bytesIn(groups.flat());
    // The judge's caps hold for the whole run, so it stays in one thread.
    if (!judge && isWorthThreads(groups)) await checkInThreads(groups, selection, policy, checking);
    else await checkSessions(sessionsIn(groups, checking, input.resource), selection, { policy, judge }, checking);
  }
  const status = (): string => `${howFar(checking)}; sessions checked: ${checked.length.toLocaleString("en")}`;
  await withProgress(status, checkAll, input.logsProgress);
  input.conclude(checking);
  const read = counts.found - counts.older;
  if (counts.chosen === 0 && read > 0)
    problems.push(`no session \`${options.session}\` among the ${read} read; --format json lists their ids`);

  checked.sort((a, b) => a.start - b.start || compare(a.id, b.id));
  const reports = checked.map(({ report }) => report);
  const run = { sessions: checked.flatMap(({ session }) => session ?? []), reports, policy, problems };
  if (reports.length > 0) {
    for (const warning of unusedEntries(policy, outlines)) complain("warning", warning);
    await print(await FORMATS[options.format](run, options.all === true || options.session !== undefined));
  }
  judge?.sumUp(reports);
  for (const problem of problems) complain("error", problem);
  process.exitCode = exitStatus(run, options.failOn);
}

function exitStatus({ reports, problems }: Run, failOn: Severity): number {
  if (problems.length > 0) return EXIT.badInput;
  const fails = (report: Report) => report.findings.some((f) => !f.suppressed && atLeast(f.severity, failOn));
  if (reports.some(fails)) return EXIT.alert;
  return reports.some(isBlind) ? EXIT.blind : EXIT.clean;
}
