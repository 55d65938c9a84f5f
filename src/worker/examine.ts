import { factsOf } from "../analysis/analyze.js";
import { MAX_SESSION_SPANS } from "../model/limits.js";
import type { Report, Warning } from "../model/report.js";
import type { Policy } from "../policy/policy.js";
import { type Rebuilt, rebuildSessions } from "../session/sessions.js";
import { MAX_GROUP_BYTES } from "../store/load.js";
import { questionsOn } from "../store/questions.js";
import type { ClaimedGroup } from "../store/queue.js";
import type { Analysis, AnalyzedSession } from "../store/reconcile.js";
import { consult, type JudgeChoice } from "./consult.js";

type OnFailure = (error: unknown, traceId: string) => void;

/** Analyzes each session of a group. It never throws: what could not be examined says so in its report. */
export function examine(
  group: ClaimedGroup,
  policy: Policy,
  onFailure?: OnFailure,
  judge?: JudgeChoice,
): Pick<Analysis, "sessions" | "partial"> {
  let partial = group.leftOut > 0;
  const failed = (error: unknown, records: Rebuilt["records"], id?: string): AnalyzedSession => {
    const traceId =
      records
        .map((record) => record.traceId)
        .sort()
        .at(-1) || group.id;
    partial = true;
    onFailure?.(error, traceId);
    return {
      id: id ?? traceId,
      report: unexamined(id ?? traceId, group.changed),
      records: id ? records : [],
      failed: true,
    };
  };
  const analyzeOne = ({ session, records }: Rebuilt): AnalyzedSession => {
    try {
      const warnings = [...session.warnings, tooLarge(group.leftOut)];
      const facts = factsOf(group.leftOut > 0 ? { ...session, complete: false, warnings } : session, policy);
      return { id: session.id, records, ...consult(facts, records, questionsOn(records, group.questions), judge) };
    } catch (error) {
      return failed(error, records, session.id);
    }
  };

  let sessions: AnalyzedSession[];
  try {
    sessions = rebuildSessions(group.records).map(analyzeOne);
  } catch (error) {
    sessions = [failed(error, group.records)];
  }
  return { sessions, partial };
}

function tooLarge(leftOut: number): Warning {
  const limits = `${MAX_SESSION_SPANS.toLocaleString("en")} records or ${MAX_GROUP_BYTES / 2 ** 20} MB`;
  return {
    code: "session-too-large",
    message: `The session is past the limit of ${limits}, so its ${leftOut} largest records were not examined.`,
  };
}

/** Blind, so that it never reads as clean. The error's own text stays out, since it may quote a secret. */
function unexamined(session: string, time: number): Report {
  const message = "The analysis of this session failed, which is a fault in plantrace. The server's log has the error.";
  const when = new Date(time).toISOString();
  return {
    schema: 1,
    session,
    agent: "unknown",
    start: when,
    end: when,
    verdict: "ALLOW",
    severity: "info",
    alert: false,
    evidence: "none",
    complete: false,
    task: null,
    summary: "This session could not be analyzed.",
    plan: [],
    steps: [],
    findings: [],
    exposure: { decisions: 0, leakPaths: 0 },
    warnings: [{ code: "analysis-failed", message }],
  };
}
