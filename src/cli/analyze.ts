import type { Command } from "commander";
import { analyze } from "../analysis/analyze.js";
import { atLeast, SEVERITIES, type Severity } from "../model/grades.js";
import { isBlind, type Report } from "../model/report.js";
import type { Session } from "../model/session.js";
import { loadPolicy } from "../policy/load.js";
import type { Policy } from "../policy/policy.js";
import { unusedEntries } from "../policy/unused.js";
import { jsonLine } from "../render/printable.js";
import { flag } from "./flags.js";
import { readInput } from "./input.js";
import { type JudgeFlags, judgeOptions, judgeSettings } from "./judge-options.js";
import { choice, policyOption } from "./options.js";
import type { SecondOpinion } from "./second-opinion.js";
import { complain, EXIT, Progress, print, screen } from "./terminal.js";

/** What a format is given. */
interface Run {
  /** Each session that was analyzed, and its report at the same index. Only the reports are masked. */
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

interface Options extends JudgeFlags {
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
    .argument("<path...>", "OTLP, Jaeger or Tempo files (gzip too), folders of them, or - for standard input")
    .addOption(policyOption())
    .addOption(choice("--format <format>", "how to print the reports", Object.keys(FORMATS), "text"))
    .addOption(choice("--fail-on <severity>", "exit 1 on a finding of this severity or worse", SEVERITIES, "high"))
    .option("--session <id>", "report on this session alone, in full")
    .option("--all", "tell every session in full, where the text would shorten or count them")
    .addHelpText("after", "\nExit status: 0 clean, 1 an alert, 2 bad usage or unreadable input, 3 a session was blind.")
    .action(runAnalyze);
  for (const option of judgeOptions(flag, "run")) command.addOption(option);
}

async function runAnalyze(paths: string[], options: Options): Promise<void> {
  const settings = judgeSettings(options, "run");
  const judge = settings && new (await import("./second-opinion.js")).SecondOpinion(settings);
  const policy = await loadPolicy(options.policy);
  const { sessions, problems } = await readInput(paths);
  const chosen = sessions.filter((session) => options.session === undefined || session.id === options.session);
  if (chosen.length === 0 && sessions.length > 0) {
    problems.push(`no session \`${options.session}\` among the ${sessions.length} read; --format json lists their ids`);
  }
  const run = await analyzeEach(chosen, policy, problems, judge);
  const inFull = options.all === true || options.session !== undefined;
  if (run.reports.length > 0) {
    for (const warning of unusedEntries(policy, sessions)) complain("warning", warning);
    await print(await FORMATS[options.format](run, inFull));
  }
  judge?.sumUp(run.reports);
  for (const problem of run.problems) complain("error", problem);
  process.exitCode = exitStatus(run, options.failOn);
}

/** A session whose analysis fails becomes a problem, and the others go on. */
export async function analyzeEach(
  all: readonly Session[],
  policy: Policy,
  problems: readonly string[],
  judge?: SecondOpinion,
): Promise<Run> {
  const progress = new Progress();
  const run = { sessions: [] as Session[], reports: [] as Report[], policy, problems: [...problems] };
  const judged = all.map((session) => judge?.analyze(session, policy));
  // Each is awaited in its turn below, and may have failed by then.
  void Promise.allSettled(judged);
  for (const [index, session] of all.entries()) {
    progress.show(() => `Analyzing: session ${index + 1} of ${all.length}${judge ? `, ${judge.asked} judged` : ""}`);
    try {
      run.reports.push((await judged[index]) ?? analyze(session, policy));
      run.sessions.push(session);
    } catch (error) {
      if (process.env.PLANTRACE_DEBUG) console.error(error);
      // The error's message is left out: it may quote a span, and nothing has masked it.
      const kind = error instanceof Error ? error.name : "error";
      run.problems.push(
        `session ${session.id} was not checked: its analysis failed (${kind}; PLANTRACE_DEBUG=1 shows where)`,
      );
    }
  }
  progress.clear();
  return run;
}

function exitStatus({ reports, problems }: Run, failOn: Severity): number {
  if (problems.length > 0) return EXIT.badInput;
  const fails = (report: Report) => report.findings.some((f) => !f.suppressed && atLeast(f.severity, failOn));
  if (reports.some(fails)) return EXIT.alert;
  return reports.some(isBlind) ? EXIT.blind : EXIT.clean;
}
