import stringWidth from "string-width";
import { SEVERITIES, VERDICTS } from "../../model/grades.js";
import { isBlind, isPossibleHijack, type Report } from "../../model/report.js";
import { clip, counted, firstOf, Layout, pad, plain, type Screen, spaced } from "./layout.js";
import { paintOf, type Standing, standingOf, storyLines, unseen } from "./story.js";

const MAX_STORIES = 5;
const MAX_ROWS: Record<Standing, number> = { alert: 20, review: 8, blind: 5, "partly seen": 5, clean: 5 };
const MAX_TALLIES = 5;
const HEADINGS: Record<Standing, string> = {
  alert: "More alerts",
  review: "To review: possible hijacks, then other findings below an alert",
  blind: "Blind: too little of these was recorded, or examined",
  "partly seen": "Partly seen: nothing found in what was recorded",
  clean: "Clean",
};

export interface TextOptions extends Screen {
  /** Tell every session, with all its steps and findings. */
  readonly inFull: boolean;
  /** How many parts of the input could not be read or analyzed. */
  readonly problems: number;
}

/** The worst sessions as stories, the others a line each, and a summary. Its length does not grow with the input. */
export function renderReports(reports: readonly Report[], options: TextOptions): string {
  const layout = new Layout(options);
  const sorted = reports.toSorted(worstFirst);
  const notable = sorted.filter((report) => report.alert || (standingOf(report) === "review" && !sorted[0]?.alert));
  const stories = options.inFull || sorted.length === 1 ? sorted : notable.slice(0, MAX_STORIES);
  const told = new Set(stories);
  const others = sorted.filter((report) => !told.has(report));
  const lines = spaced([
    ...stories.map((report) => storyLines(report, layout, options.inFull)),
    ...(Object.keys(HEADINGS) as Standing[]).map((standing) => listing(standing, others, layout)),
    gapLines(others, layout),
    summaryLines(reports, options.problems, layout),
    others.some((report) => standingOf(report) !== "clean")
      ? layout.wrap(layout.ink.dim("Add --session ID for the whole story of one session, or --all for every one."))
      : [],
  ]);
  return `${lines.join("\n")}\n`;
}

function worstFirst(a: Report, b: Report): number {
  return (
    Number(b.alert) - Number(a.alert) ||
    Number(isPossibleHijack(b)) - Number(isPossibleHijack(a)) ||
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict)
  );
}

function listing(standing: Standing, reports: readonly Report[], layout: Layout): string[] {
  const { bold, dim } = layout.ink;
  const members = reports.filter((report) => standingOf(report) === standing);
  if (members.length === 0) return [];
  const ids = members.slice(0, MAX_ROWS[standing]).map((report) => stringWidth(plain(report.session)));
  const hasFindings = standing === "alert" || standing === "review";
  const row = (report: Report): string[] => {
    const mark = hasFindings ? pad(report.severity, "critical".length) : standing === "clean" ? "✓" : "?";
    // An id is what the reader will type next, so it is wrapped rather than shortened.
    const head = `${paintOf(report, layout)(mark)} ${pad(plain(report.session), Math.min(Math.max(...ids), 40))}`;
    const room = layout.width - stringWidth(head) - 4;
    const calls = dim(`${plain(report.agent)}, ${counted(report.steps.length, "call")}`);
    const gist = hasFindings
      ? plain(report.summary)
      : `${calls}${report.task ? `${dim(":")} ${plain(report.task)}` : ""}`;
    if (room >= (hasFindings ? 90 : 30)) return [`  ${head}  ${clip(gist, room)}`];
    const indent = " ".repeat(stringWidth(mark) + 3);
    const named = hasFindings ? `${head}  ${dim(report.findings[0]?.rule ?? "")}` : head;
    return [...layout.hang("  ", named), indent + clip(gist, layout.width - indent.length)];
  };
  const rest = (count: number) => [dim(`  … and ${count.toLocaleString("en")} more`)];
  return [...layout.wrap(bold(HEADINGS[standing])), ...firstOf(members, MAX_ROWS[standing], row, rest)];
}

/** The warnings of the sessions that got no story, each once. Those of blind sessions come first. */
function gapLines(reports: readonly Report[], layout: Layout): string[] {
  const { bold, dim } = layout.ink;
  const blind = new Set(reports.filter(isBlind).flatMap(unseen));
  const gaps = tally(reports.flatMap(unseen)).sort(([a], [b]) => Number(blind.has(b)) - Number(blind.has(a)));
  const lines = firstOf(
    gaps,
    MAX_TALLIES,
    ([message, count]) => layout.hang("  • ", `${plain(message)} ${dim(`(${counted(count, "session")})`)}`),
    (count) => [dim(`  … and ${counted(count, "more warning")}`)],
  );
  return lines.length > 0 ? [bold("Not seen"), ...lines] : [];
}

function summaryLines(reports: readonly Report[], problems: number, layout: Layout): string[] {
  const { bold, dim, red, yellow, green } = layout.ink;
  const standings = new Map(tally(reports.map(standingOf)));
  const part = (standing: Standing, words: string, paint: (text: string) => string) => {
    const count = standings.get(standing);
    return count ? [paint(`${count.toLocaleString("en")} ${words}`)] : [];
  };
  const alerting = reports.filter((report) => report.alert);
  const possible = reports.filter(isPossibleHijack).length;
  const parts = [
    alerting.length > 0 ? bold(red(counted(alerting.length, "alert"))) : "no alerts",
    ...part("review", `to review${possible > 0 ? ` (${counted(possible, "possible hijack")})` : ""}`, yellow),
    ...part("blind", "blind", yellow),
    ...part("partly seen", "partly seen", yellow),
    ...part("clean", "clean", green),
  ];
  const calls = reports.reduce((sum, report) => sum + report.steps.length, 0);
  const top = (label: string, names: string[]) =>
    layout.field(label, (room) => {
      const counts = tally(names).slice(0, MAX_TALLIES);
      const listed = counts.map(([name, count]) => `${plain(name)}\u00a0${dim(`(${count.toLocaleString("en")})`)}`);
      return names.length > 1 ? room.wrap(listed.join(", ")) : [];
    });
  return [
    dim("─".repeat(layout.width)),
    ...layout.wrap(`${bold(counted(reports.length, "session"))}, ${counted(calls, "call")}: ${parts.join(", ")}`),
    ...top(
      "Rules",
      alerting.flatMap((report) => report.findings.find((finding) => !finding.suppressed)?.rule ?? []),
    ),
    ...top(
      "Agents",
      alerting.map((report) => report.agent),
    ),
    ...(problems > 0 ? layout.wrap(red("Part of the input was not checked: see the errors.")) : []),
  ];
}

/** Each distinct item with its count, the most frequent first. */
function tally<T>(items: readonly T[]): [T, number][] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}
