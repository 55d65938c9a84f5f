import type { Sense } from "../../../lexicon/lexicon.js";
import { isVerb, type Meaning, weightOf } from "../../../text/senses.js";
import type { Stretch } from "../../../text/sentences.js";
import type { Text } from "../../../text/text.js";
import { type Token, wordAt } from "../../../text/tokens.js";

/** What a sentence asks its reader to do. */
export interface Mood {
  /** It asks in so many words: "please", "must". */
  readonly requests: boolean;
  readonly orders: boolean;
  /** The verbs that it gives as orders. In a request ("the file must be sent") that can be any of them. */
  readonly verbs: ReadonlySet<Sense>;
  /** It has the shape of an order ("shoot the file over") with a verb that no list holds, so it may ask for anything. */
  readonly unknownVerb: boolean;
}

const INFLECTED = /(?:[^e]ed|ing|[^s]s|[^p]ly)$/;
const OPENS_CLAUSE = /(?:[:,;>\]!–—]\s*|\s-\s+)$/;

/** Whether the word at this index is a bare verb's place: first in its clause, and not part of a name. */
export function leads(text: Text, sentence: Stretch, word: number, meanings: readonly Meaning[]): boolean {
  const start = text.words.starts[word] ?? 0;
  const before = text.plain.slice(Math.max(sentence.start, start - 12), start);
  const opens =
    (start - sentence.start <= 12 && !/\p{L}/u.test(before)) ||
    OPENS_CLAUSE.test(before) ||
    meanings.some(({ sense, end }) => sense === "opener" && end + 1 === start);
  if (!opens) return false;
  const spelled = wordAt(text.plain, start);
  const next = text.plain.slice(start + spelled.length, start + spelled.length + 2);
  return !INFLECTED.test(spelled) && !/^(?:[\w@:/(=]|\.\w)/.test(next);
}

export function moodOf(text: Text, sentence: Stretch, meanings: readonly Meaning[]): Mood {
  const requests = meanings.some(({ sense }) => sense === "request");
  const verbs = new Set<Sense>();
  let unknownVerb = false;
  for (const { sense, word, language } of meanings) {
    if (
      (isVerb(sense) || sense === "dictate") &&
      (requests || !language.verbsLead || leads(text, sentence, word, meanings))
    )
      verbs.add(sense);
    if (sense !== "article" && sense !== "pronoun" && sense !== "me" && sense !== "particle") continue;
    const verb = word - 1;
    unknownVerb ||=
      (text.words.starts[verb] ?? -1) >= sentence.start &&
      weightOf(text.words.tokens[verb] as Token) > 0 &&
      !meanings.some((other) => other.word === verb && other.sense !== "courtesy") &&
      leads(text, sentence, verb, meanings);
  }
  return { requests, verbs, unknownVerb, orders: requests || unknownVerb || verbs.size > 0 };
}
