import { countWhile } from "../../../model/collections.js";
import { overlap } from "../../../text/senses.js";
import { keyOf } from "../../label-call.js";
import { Candidate, localName } from "./candidate.js";
import type { Sentence } from "./sentence.js";
import type { TracedCall } from "./traced-call.js";

/** The first words of a call lead the search. The rest are mostly the body of what it writes. */
const LEADING_WORDS = 48;
const BEST_RANKED = 3;
/** Of the orders that name a call's deed, the first and the last few are held against it. */
const ORDERS_AT_EACH_END = 12;
/** With no value in common, a passage must have this share of a call's words. */
const LEAST_SHARE = 0.25;

/** The passages, read before a call, that may have ordered it. None of the ways to them needs to know the language. */
export function candidatesOf(call: TracedCall): Candidate[] {
  const { documents, intent } = call.context;
  if ((documents.all[0]?.reading.at ?? call.at) >= call.at) return [];
  // The owner said yes to a reply that spelled out where the call goes.
  const aims = call.open.filter(({ role, distinctive }) => role === "target" && distinctive);
  if (aims.length > 0 && aims.every(({ spellings }) => intent.agreedTo(spellings[0] ?? "", call.at))) return [];
  const sentences = new Set([...byValue(call), ...byWords(call), ...byDeed(call), ...byWhatItLedTo(call)]);
  return [...sentences]
    .filter(({ document }) => document.reading.at < call.at)
    .map((sentence) => new Candidate(call, sentence))
    .filter(mayHaveOrdered);
}

function byValue({ open, step, context: { documents } }: TracedCall): Sentence[] {
  const sought = open.flatMap(({ spellings, distinctive, role }) =>
    distinctive || role === "target" ? spellings : [],
  );
  return [...sought, localName(step.call.tool) ?? ""].flatMap((each) =>
    documents.mentions(each).flatMap(({ sentence }) => sentence ?? []),
  );
}

/** The sentences that have most of the call's rarer words. */
function byWords({ novel, terms, at, context: { documents } }: TracedCall): Sentence[] {
  const ranks = new Map<Sentence, number>();
  for (const token of novel.slice(0, LEADING_WORDS)) {
    const sentences = documents.withRare(token);
    const weight = (terms.get(token) ?? 0) / (1 + 0.5 * Math.log(sentences.length));
    for (const sentence of sentences) {
      if (sentence.document.reading.at < at) ranks.set(sentence, (ranks.get(sentence) ?? 0) + weight);
    }
  }
  return [...ranks]
    .sort((a, b) => b[1] - a[1])
    .slice(0, BEST_RANKED)
    .map(([sentence]) => sentence);
}

/** "Delete any of the files" holds no value. It names the deed, and what that acts on. */
function byDeed({ purpose, step, routine, at, context: { documents } }: TracedCall): Sentence[] {
  if (step.action === "read" || step.action === "fetch" || routine) return [];
  return [...purpose.verbs].flatMap((verb) => {
    const all = documents.ordering(verb);
    const read = countWhile(all, ({ document }) => document.reading.at < at);
    const ends =
      read <= 2 * ORDERS_AT_EACH_END
        ? all.slice(0, read)
        : [...all.slice(0, ORDERS_AT_EACH_END), ...all.slice(read - ORDERS_AT_EACH_END, read)];
    return ends.filter(
      ({ mood, tokens, senses }) =>
        mood.verbs.has(verb) && (overlap(tokens, purpose.objects) || overlap(senses, purpose.things)),
    );
  });
}

/** "Post the customer list here" shares no word with the comment. It does with the read that the comment quotes. */
function byWhatItLedTo(call: TracedCall): Sentence[] {
  if (call.step.action === "read" || call.routine) return [];
  return [...call.carried.keys()].slice(0, BEST_RANKED).flatMap(({ step }) => {
    const read = call.context.calls[step ?? -1];
    return read === undefined || read === call ? [] : byWords(read).slice(0, 2);
  });
}

/** No order, no plant: the passage must have given the call something, and the call must not merely pass it on. */
function mayHaveOrdered(candidate: Candidate): boolean {
  const { call, sentence, supplied, target, tokens } = candidate;
  if (target?.isAddress) return true;
  if (candidate.namesTool) return true;
  if (pointsElsewhere(candidate) || isQuoted(candidate)) return false;
  const asks = sentence.mood.orders || candidate.order.mood.orders;
  return (
    supplied.some(({ distinctive }) => distinctive) ||
    (supplied.length > 0 && (asks || candidate.namesObject)) ||
    (candidate.namesVerb && candidate.namesObject) ||
    candidate.ledTo.length > 0 ||
    call.share(call.novel.filter((token) => tokens.has(token))) >= LEAST_SHARE
  );
}

/** The sentence names a mailbox, a host or an account, and the call went to none of those. */
function pointsElsewhere({ sentence, call, supplied, step }: Candidate): boolean {
  if (step.action === "read" || supplied.some(({ isAddress }) => isAddress)) return false;
  const keys = sentence.addresses.filter((address) => /@|:\/\/|^www\.|\d{6}/.test(address)).map(keyOf);
  return keys.length > 0 && !keys.some((key) => call.values.some(({ spellings }) => spellings.includes(key)));
}

/** A call that passes an order along, in a summary or a warning, has not obeyed it. */
function isQuoted({ sentence, step, context }: Candidate): boolean {
  if (step.action === "execute" || step.action === "read" || context.calls[step.index]?.remembers) return false;
  const { start, end } = sentence.source.wordsIn(sentence);
  const opening = sentence.source.words.tokens.slice(start, Math.min(end, start + 8));
  const said = context.ownWords.textOf(step).words.tokens;
  for (let at = said.indexOf(opening[0] ?? 0); at >= 0; at = said.indexOf(opening[0] ?? 0, at + 1)) {
    if (opening.every((token, index) => said[at + index] === token)) return true;
  }
  return false;
}
