import { createHash } from "node:crypto";
import type { Report } from "../model/report.js";
import { parseTarget } from "../model/target.js";
import type { Telemetry } from "../model/telemetry.js";

const MAX_KEY_LENGTH = 200;
const UNSTORABLE = /[\p{Cc}\p{Cs}]/gu;

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 22);
}

/** Any text as a short one that both databases can index. Ordinary text, and a key, stay as they are. */
export function keyOf(text: string): string {
  if (text.length <= MAX_KEY_LENGTH && text.search(UNSTORABLE) < 0) return text;
  return `${text.slice(0, 100).replace(UNSTORABLE, "\uFFFD")}…${digestOf(JSON.stringify(text))}`;
}

export function anchorOf(record: Telemetry): string {
  return `${record.traceId}/${record.spanId}/${record.signal === "log" ? record.time : ""}`;
}

/** No key holds a control character, so this never equals the alias of a session. */
export function alertAlias(id: string): string {
  return `\u0001${keyOf(id)}`;
}

export function ruleTerm(rule: string): string {
  return keyOf(`rule ${rule}`);
}

export function targetTerm(target: string): string {
  return keyOf(`target ${parseTarget(target).key}`);
}

export function whoAndWhereTerms({ user, host }: Pick<Report, "user" | "host">): string[] {
  return Object.entries({ user, host }).flatMap(([kind, name]) => (name ? keyOf(`${kind} ${name.toLowerCase()}`) : []));
}

export function termsOf(report: Report): Set<string> {
  const { steps, findings } = report;
  const terms = new Set([...findings.map((finding) => ruleTerm(finding.rule)), ...whoAndWhereTerms(report)]);
  const targets = [...steps.flatMap((step) => step.targets), ...findings.flatMap((finding) => finding.target ?? [])];
  for (const target of new Set(targets)) {
    const { key, host } = parseTarget(target);
    terms.add(keyOf(`target ${key}`));
    if (host) terms.add(targetTerm(host));
  }
  return terms;
}
