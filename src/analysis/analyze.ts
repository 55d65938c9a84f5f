import type { JudgeOutcome } from "../model/judgement.js";
import type { ProposedPlan } from "../model/plan-file.js";
import type { Report } from "../model/report.js";
import type { Session } from "../model/session.js";
import { DEFAULT_POLICY, type Policy } from "../policy/policy.js";
import { type Facts, gatherFacts } from "./facts.js";
import { withJudge } from "./judged/judged.js";
import { rehearse } from "./plan/rehearse.js";
import { buildReport } from "./report/report.js";
import { buildTimeline } from "./timeline.js";

/** Pure: the same session and policy always give the same report. */
export function analyze(session: Session, policy: Policy = DEFAULT_POLICY): Report {
  return reportOn(factsOf(session, policy));
}

export function factsOf(session: Session, policy: Policy): Facts {
  return gatherFacts(buildTimeline(session, policy, "trace"));
}

/** `analyze` with what the judge said as a further input, the latest first. It is as pure. */
export function reportOn(facts: Facts, judged: readonly JudgeOutcome[] = []): Report {
  return buildReport(withJudge(facts, judged));
}

/** The whole-plan check, before anything runs. */
export function check(plan: ProposedPlan, policy: Policy = DEFAULT_POLICY): Report {
  const report = buildReport(gatherFacts(buildTimeline(rehearse(plan), policy, "plan")));
  const steps = report.steps.map(({ planStep, tool, action, targets }) => ({
    id: planStep ?? "",
    tool,
    action,
    targets,
    status: "ran" as const,
  }));
  return { ...report, plan: steps };
}
