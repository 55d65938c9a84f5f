import { createHash } from "node:crypto";
import { SEVERITIES, type Severity, VERDICTS, type Verdict } from "../../model/grades.js";
import type { ChainLink, Finding } from "../../model/report.js";
import { callKeysOf } from "../call-keys.js";
import type { Facts } from "../facts.js";
import { RULES } from "../rules/index.js";
import type { Hit, Rule } from "../rules/rule.js";
import type { Step } from "../timeline.js";
import type { Wording } from "./wording.js";

/** Runs every rule, and applies the owner's approvals and the policy's settings. Worst first. */
export function findingsOf(facts: Facts, wording: Wording): Finding[] {
  const findings = new Map<string, Finding>();
  const denied = new Set<Step>();
  const callKeys = callKeysOf(facts.session.calls);
  const { session, policy, mode } = facts;

  function toFinding(rule: Rule, hit: Hit, verdict: Verdict, severity: Severity): Finding {
    const { step, target } = hit;
    const call = step?.call;
    const event = call ?? hit.anchor;
    const identity = `${rule.id}\0${(step === undefined ? event?.spanId : callKeys[step.index]) ?? ""}\0${target ?? ""}`;
    const failed = call?.failed && rule.id !== "injection-attempt";
    const finding: Finding = {
      id: createHash("sha256").update(identity).digest("hex").slice(0, 16),
      rule: rule.id,
      verdict,
      severity,
      step: step?.index ?? null,
      target: target === undefined ? null : wording.name(target),
      provisional: mode === "trace" && hit.restsOnAbsence === true && (call ?? session.calls.at(-1))?.task === "absent",
      message: failed ? wording.line(hit.message).replace(/\.?$/, "; the call failed.") : wording.line(hit.message),
      chain: hit.chain?.map((link) => worded(link, wording)) ?? [],
      signals: hit.signals?.map(({ name, message }) => ({ name, message: wording.line(message) })) ?? [],
      advice: rule.advice,
    };
    const time = event?.time ?? session.end;
    const entry = policy.suppression({ rule: rule.id, agent: session.agent, tool: call?.tool, target, time });
    return entry ? { ...finding, suppressed: { reason: wording.line(entry.reason), expires: entry.expires } } : finding;
  }

  for (const rule of RULES) {
    const setting = policy.rule(rule.id);
    if (setting === "off") continue;
    for (const hit of rule.check(facts, denied)) {
      const verdict = setting?.verdict ?? hit.verdict ?? rule.verdict;
      const approved = hit.step !== undefined && facts.consents.get(hit.step)?.kind === "approved";
      if (approved && (verdict === "ASK" || verdict === "DENY")) continue;
      const finding = toFinding(rule, hit, verdict, setting?.severity ?? hit.severity);
      const twin = findings.get(finding.id);
      if (twin === undefined || worseFirst(finding, twin) < 0) findings.set(finding.id, finding);
      const stops = (verdict === "DENY" || verdict === "BLOCK") && finding.suppressed === undefined;
      if (stops && hit.step !== undefined) denied.add(hit.step);
    }
  }
  return [...findings.values()].sort(worseFirst);
}

function worded({ role, step, excerpt, description }: ChainLink, wording: Wording): ChainLink {
  const link = { role, step, excerpt: wording.line(excerpt) };
  return description === undefined ? link : { ...link, description: wording.id(description) };
}

function worseFirst(a: Finding, b: Finding): number {
  return (
    Number(a.suppressed !== undefined) - Number(b.suppressed !== undefined) ||
    SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
    VERDICTS.indexOf(b.verdict) - VERDICTS.indexOf(a.verdict)
  );
}
