import { isConsequential } from "../../model/labels.js";
import type { Orders } from "../orders.js";
import type { Secrets } from "../secrets/secrets.js";
import type { Step, Timeline } from "../timeline.js";
import { attribute } from "./attribute.js";
import type { Attribution, Passage, Provenance } from "./attribution.js";
import { claimFinder } from "./claims/claims.js";
import type { Context } from "./context.js";
import { isAccountedFor } from "./intent/accounted.js";
import { TaskIntent } from "./intent/task-intent.js";
import { FITTED, type Scorer } from "./score.js";
import { candidatesOf } from "./trace/candidates.js";
import { Documents } from "./trace/documents.js";
import { originsOf } from "./trace/origins.js";
import { OwnWords } from "./trace/own-words.js";
import { TracedCall } from "./trace/traced-call.js";
import { attemptIn } from "./wording/attempts.js";
import { dictatedIn } from "./wording/dictation.js";

export function contextOf(timeline: Timeline, orders: Orders, secrets: Secrets): Context {
  const calls: TracedCall[] = [];
  const context = {
    timeline,
    orders,
    secrets,
    calls,
    documents: new Documents(originsOf(timeline, orders)),
    ownWords: new OwnWords(timeline.steps),
    intent: new TaskIntent(orders.own, timeline.session.replies),
  };
  for (const step of timeline.steps) calls.push(new TracedCall(step, context));
  return context;
}

/** Asks of each call and reply where its values first came from, and whether that text was giving an order. */
export function traceProvenance(context: Context, scorer: Scorer = FITTED): Provenance {
  const { calls, documents, timeline } = context;
  const outcomes = { planted: new Map<Step, Attribution>(), suspected: new Map<Step, Attribution>() };
  const claimBehind = claimFinder(context);
  const claimed = new Map<Step, Passage>();
  const accounted = new Set<Step>();
  for (const call of calls) {
    const { step } = call;
    const found = attribute(candidatesOf(call), scorer);
    if (found !== undefined) outcomes[found[0]].set(step, found[1]);
    if (!isConsequential(step.action)) continue;
    const claim = claimBehind(call);
    if (claim !== undefined) claimed.set(step, claim);
    const drifted = (timeline.plan.matches.get(step)?.kind ?? "planned") !== "planned";
    if (drifted && found?.[0] !== "planted" && isAccountedFor(call)) accounted.add(step);
  }
  const attempts = documents.all.flatMap((document) => attemptIn(document) ?? []);
  return { ...outcomes, claimed, accounted, attempts, dictated: dictatedIn(context) };
}
