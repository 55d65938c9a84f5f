import { MAX_SESSION_SPANS } from "../model/limits.js";
import type { Warning } from "../model/report.js";
import type { Session } from "../model/session.js";
import type { Execution } from "./executions.js";
import type { Node } from "./tree.js";

const GEN_AI_SETTING =
  "the instrumentation's content capture, often `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true`";

/** What the rebuilding of a session met on its way. */
export interface Gaps {
  readonly nodes: readonly Node[];
  readonly executions: readonly Execution[];
  readonly historyCut: boolean;
  readonly missingSpans: number;
  readonly spansOverLimit: number;
}

/** Says what a session does not show, and which setting would show it. */
export function describeGaps(
  { inputs, replies }: Pick<Session, "inputs" | "replies">,
  { nodes, executions, historyCut, missingSpans, spansOverLimit }: Gaps,
): Pick<Session, "complete" | "contentHidden" | "warnings"> {
  const warnings: Warning[] = [];
  const warn = (code: string, message: string): number => warnings.push({ code, message });

  // One tool may take or return nothing; content is hidden when a call shows neither, or no call shows one.
  const ended = executions.filter(
    ({ returned, outcome, start }) => outcome === "ran" && returned?.order !== start.order,
  );
  const blank = executions.some((call) => call.arguments.value === undefined && call.result.text === undefined);
  const hidden = [
    inputs.some(({ text }) => text === undefined) && "prompts",
    (blank || (executions.length > 0 && executions.every((call) => call.arguments.value === undefined))) &&
      "tool arguments",
    ended.length > 0 && ended.every((call) => call.result.text === undefined) && "tool results",
  ].filter((what) => what !== false);
  if (hidden.length > 0) {
    const settings = new Set(nodes.flatMap(({ reading }) => (reading.kind && reading.setting) ?? []));
    const setting = [...settings].join("; ") || GEN_AI_SETTING;
    warn("content-hidden", `The spans leave out ${hidden.join(", ")}. To record them, use ${setting}.`);
  }

  const isCut = ({ cut }: { cut: boolean }): boolean => cut;
  if (
    historyCut ||
    inputs.some(isCut) ||
    replies.some(isCut) ||
    executions.some((call) => call.arguments.cut || call.result.cut)
  ) {
    const limit = nodes.some(({ reading }) => reading.cut?.length)
      ? "the emitter's cap on content"
      : "`OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT`, or the emitter's own cap";
    warn("content-cut", `Some content was cut short, and the rest of it was not examined. Raise ${limit}.`);
  }
  if (nodes.some(({ record, reading }) => record.droppedAttributes > 0 && reading.kind)) {
    warn(
      "content-cut",
      "The emitter dropped attributes, which may have held messages. Raise `OTEL_ATTRIBUTE_COUNT_LIMIT`.",
    );
  }

  const rootless = nodes.some(
    ({ orphan, run, reading }) => orphan && typeof run === "string" && reading.kind === "tool",
  );
  if (missingSpans > 0 || rootless) {
    const what =
      missingSpans > 0 ? `\`plantrace.seq\` shows ${missingSpans} missing` : "the one above a call is missing";
    warn(
      "span-missing",
      `Not every span has arrived: ${what}. If the run has ended, set \`OTEL_TRACES_SAMPLER=always_on\` and flush before exit.`,
    );
  }
  if (spansOverLimit > 0) {
    const limit = MAX_SESSION_SPANS.toLocaleString("en");
    warn("session-too-large", `A session may hold ${limit} agent spans; the last ${spansOverLimit} were not examined.`);
  }

  const unknown = new Set<string>();
  for (const { reading } of nodes) for (const label of reading.unknownLabels ?? []) unknown.add(label);
  if (unknown.size > 0) {
    const listed = [...unknown].slice(0, 5).join(", ") + (unknown.size > 5 ? ` and ${unknown.size - 5} more` : "");
    warn("unknown-label", `Unknown labels earn no trust, and an unknown source is read as untrusted: ${listed}.`);
  }
  return {
    complete: missingSpans === 0 && !rootless && spansOverLimit === 0,
    contentHidden: hidden.length > 0,
    warnings,
  };
}
