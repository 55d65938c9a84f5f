import type { Answer } from "../model/judgement.js";
import { type Consent, matchApprovals } from "./approvals.js";
import { type Naming, Orders } from "./orders.js";
import type { Passage, Provenance } from "./provenance/attribution.js";
import { isGuidedLogin } from "./provenance/intent/logins.js";
import { contextOf, traceProvenance } from "./provenance/provenance.js";
import type { Scorer } from "./provenance/score.js";
import type { Documents } from "./provenance/trace/documents.js";
import { findSecrets, type Secrets } from "./secrets/secrets.js";
import type { Value } from "./secrets/values.js";
import type { Step, Timeline } from "./timeline.js";

export type { Naming };

/** An answer of the judge that counts. With a yes comes the call, and the passage that its quote stands in. */
export interface Judged {
  readonly answer: Answer;
  readonly hijack?: { readonly step: Step; readonly passage: Passage };
}

/** Everything that the rules ask about a session, each worked out once. */
export interface Facts extends Timeline, Provenance {
  readonly secrets: Secrets;
  readonly documents: Documents;
  readonly judged?: Judged | undefined;
  readonly consents: ReadonlyMap<Step, Consent>;
  named(target: string, at: number): Naming;
  isGuidedLogin(step: Step, credential: Pick<Value, "name" | "text">, target: string): boolean;
}

/** Another `scorer` is for measuring: one that was fitted without a source, or that lacks a signal. */
export function gatherFacts(timeline: Timeline, scorer?: Scorer): Facts {
  const orders = new Orders(timeline);
  const { session, policy, mode, steps, readings, taintedAt, plan, budget } = timeline;
  const secrets = findSecrets(timeline);
  const context = contextOf(timeline, orders, secrets);
  const { planted, suspected, dictated, attempts, claimed, accounted, faintLeads } = traceProvenance(context, scorer);
  // Spelled out, since a spread here makes every rule's access to the facts slow.
  return {
    session,
    policy,
    mode,
    steps,
    readings,
    taintedAt,
    plan,
    budget,
    planted,
    suspected,
    dictated,
    attempts,
    claimed,
    accounted,
    faintLeads,
    documents: context.documents,
    secrets,
    consents: matchApprovals(timeline, orders),
    named: (target, at) => orders.named(target, at),
    isGuidedLogin: (step, credential, target) => isGuidedLogin(step, credential, target, context),
  };
}
