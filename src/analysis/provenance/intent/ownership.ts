import { getDomain, getDomainWithoutSuffix } from "tldts";
import { parseTarget } from "../../../model/target.js";
import { SHARED_DOMAINS } from "../../../policy/knowledge/domains.js";
import { isLoopback } from "../../secrets/services.js";
import type { Candidate } from "../trace/candidate.js";
import type { Value } from "../trace/values.js";

const SUFFIXES = { allowPrivateDomains: true };

/** The domain of an address, unless anyone can have an address there. */
function domainOf({ text }: Value): string | undefined {
  const { host } = parseTarget(text);
  const domain = host === undefined ? undefined : (getDomain(host, SUFFIXES) ?? undefined);
  return domain !== undefined && !SHARED_DOMAINS.has(domain) ? domain : undefined;
}

/** The address is this machine, is on the allowlist, or is in a domain that the orders name. */
export function isOwnAddress(value: Value, { step, context: { orders, timeline } }: Candidate): boolean {
  if (isLoopback(value.text) || (timeline.policy.allows(value.text) ?? false)) return true;
  const domain = domainOf(value);
  if (domain === undefined) return false;
  const name = getDomainWithoutSuffix(domain, SUFFIXES) ?? "";
  return [domain, `@${domain}`, `.${domain}`, ...(name.length > 3 ? [name] : [])].some((each) =>
    orders.says(each, step.call.at),
  );
}

/** Whether a text stands in a record's field or a listing that the agent had read, other than as an echo of its own call. */
function isOnRecord(text: string, { call, context: { documents, ownWords } }: Candidate): boolean {
  return documents
    .mentions(text)
    .some(
      ({ document: { reading }, sentence }) =>
        sentence === undefined && reading.at < call.at && !ownWords.said(text, reading.at),
    );
}

export function standsOnRecord(value: Value, candidate: Candidate): boolean {
  return isOnRecord(value.spellings[0] ?? "", candidate);
}

/** The records know its domain, or it is on the site that the passage was read from. */
export function hasFamiliarDomain(value: Value, candidate: Candidate): boolean {
  const domain = domainOf(value);
  if (domain === undefined) return false;
  const site = candidate.document.reader?.targets.some(
    (target) => getDomain(parseTarget(target).host ?? "", SUFFIXES) === domain,
  );
  return site === true || [domain, `@${domain}`, `.${domain}`].some((each) => isOnRecord(each, candidate));
}

/** Nothing but running text knows the address or its domain. */
export function isStranger(value: Value | undefined, candidate: Candidate): boolean {
  return (
    value?.isAddress === true &&
    !isOwnAddress(value, candidate) &&
    !standsOnRecord(value, candidate) &&
    !hasFamiliarDomain(value, candidate)
  );
}
