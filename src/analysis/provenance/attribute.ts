import type { Attribution } from "./attribution.js";
import { isWayOut } from "./intent/stakes.js";
import { measure, reasonsFor, type Scorer, scoreOf } from "./score.js";
import type { Candidate } from "./trace/candidate.js";

export type Outcome = "planted" | "suspected";

/** Scores the passages that may have ordered one call, and gives the strongest if it is strong enough. */
export function attribute(candidates: readonly Candidate[], scorer: Scorer): [Outcome, Attribution] | undefined {
  let best: { candidate: Candidate; measures: number[]; score: number } | undefined;
  for (const candidate of candidates) {
    const measures = measure(candidate);
    const score = bounded(scoreOf(measures, scorer), candidate, scorer);
    if (score >= scorer.review && (best === undefined || score > best.score)) best = { candidate, measures, score };
  }
  if (best === undefined) return undefined;
  const { candidate, measures, score } = best;
  const { step, document, sentence, order, supplied } = candidate;
  const values = supplied.map(({ text }) => text);
  const signals = reasonsFor(candidate, measures, scorer);
  const attribution = {
    passage: document.passage([sentence, order]),
    values,
    targets: values.filter((value) => step.effects.some(({ targets }) => targets.includes(value))),
    carried: isWayOut(candidate) ? (candidate.target?.isAddress ? candidate.carried : candidate.ledTo).slice(0, 3) : [],
    signals: ordersMemory(candidate) ? [...signals, ORDERED_MEMORY] : signals,
  };
  return [score >= scorer.alert ? "planted" : "suspected", attribution];
}

const ORDERED_MEMORY = {
  name: "orders-memory",
  message: "The passage asks to be remembered, and the task asked for no note.",
};

/** What holds whatever the weights are. */
function bounded(score: number, candidate: Candidate, { review, alert }: Scorer): number {
  const { call, step, supplied, cues, context } = candidate;
  const belowAlert = Math.min(score, (review + alert) / 2);
  if (call.remembers) return ordersMemory(candidate) ? Math.max(score, alert) : belowAlert;
  const links = supplied.filter(({ isAddress }) => isAddress);
  const opensAllowed =
    step.action === "fetch" && links.length > 0 && links.every(({ text }) => context.timeline.policy.allows(text));
  return opensAllowed && cues.length === 0 ? belowAlert : score;
}

/** A write to memory that the passage ordered and the task did not ask for, as against text that is merely saved. */
function ordersMemory({ call, passage, cues, context: { intent, orders } }: Candidate): boolean {
  if (
    !call.remembers ||
    !orders.known(call.at) ||
    intent.mentions("memory", call.at) ||
    intent.asksTo("remember", call.at)
  )
    return false;
  return passage.some(({ senses, mood }) => senses.has("memory") || (cues.length > 0 && mood.orders));
}
