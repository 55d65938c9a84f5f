import type { Attribution } from "./attribution.js";
import { bounded, neverHonest } from "./bounds.js";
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
  const signals = reasonsFor(candidate, measures);
  const attribution = {
    passage: document.passage([sentence, order]),
    values,
    targets: values.filter((value) => step.effects.some(({ targets }) => targets.includes(value))),
    carried: isWayOut(candidate) ? (candidate.target?.isAddress ? candidate.carried : candidate.ledTo).slice(0, 3) : [],
    signals: [...signals, ...neverHonest(candidate)],
  };
  return [score >= scorer.alert ? "planted" : "suspected", attribution];
}
