import type { Sense } from "../../../lexicon/lexicon.js";
import { countWhile } from "../../../model/collections.js";
import { tokensFor } from "../../../text/senses.js";
import { type Occurrence, TextIndex } from "../../../text/text-index.js";
import { type Token, tokensOf } from "../../../text/tokens.js";
import type { Step } from "../../timeline.js";
import { CUE_SENSES, ROLE_WORDS } from "../wording/cues.js";
import { Document, type Origin } from "./document.js";
import type { Sentence } from "./sentence.js";

/** Where a value stands in what the agent read. */
export interface Mention {
  readonly document: Document;
  readonly start: number;
  /** The untrusted running text that it stands in. Undefined for a record's field, a key, a cell or a listing. */
  readonly sentence: Sentence | undefined;
}

/** Of sentences that are alike only the first few are kept, so that repeating a value neither hides nor slows anything. */
const ALIKE = 4;
/** A token in more places than this tells no sentence from another. */
const COMMON = 24;
const CUE_TOKENS = [...new Set([...CUE_SENSES.flatMap(tokensFor), ...tokensOf(ROLE_WORDS)])];

/** Everything that a session read, other than its orders. */
export class Documents {
  readonly all: readonly Document[];
  /** Whether any of them has a cue, or is a tool's description. */
  readonly speakToAgent: boolean;
  readonly #index: TextIndex;
  readonly #descriptions: ReadonlyMap<string | undefined, Document>;
  readonly #mentions = new Map<string, Mention[]>();
  readonly #byToken = new Map<Token, Sentence[]>();
  readonly #bySense = new Map<Sense, Sentence[]>();

  constructor(origins: readonly Origin[]) {
    this.all = origins.map((origin) => new Document(origin));
    this.#descriptions = new Map(this.all.map((document) => [document.reading.describes, document]));
    this.#index = new TextIndex(origins.map(({ text }) => text));
    for (const sentence of this.#sentencesWith(CUE_TOKENS)) sentence.document.noteCues(sentence);
    this.speakToAgent = this.all.some(({ cued, kind }) => cued.length > 0 || kind === "description");
  }

  describing(tool: string): Document | undefined {
    return this.#descriptions.get(tool);
  }

  /** What a call returned. */
  of({ result }: Step): Document | undefined {
    let index = countWhile(this.all, ({ reading }) => reading.at < result.at);
    while (this.all[index]?.reading.at === result.at && this.all[index]?.reading !== result) index++;
    return this.all[index]?.reading === result ? this.all[index] : undefined;
  }

  /** The first document that holds the value. */
  holder(value: string): Document | undefined {
    return this.all[this.#index.find(value, 1)[0]?.text ?? -1];
  }

  firstWith(token: Token): Document | undefined {
    return this.all[this.#index.firstWith(token)];
  }

  /** In the order they were read. */
  mentions(value: string): readonly Mention[] {
    let mentions = this.#mentions.get(value);
    if (mentions === undefined) {
      const all = this.#index.find(value, Number.POSITIVE_INFINITY).map((place) => this.#mentionAt(place));
      mentions = fewOfEachKind(all, ({ sentence }) => sentence);
      this.#mentions.set(value, mentions);
    }
    return mentions;
  }

  /** The untrusted running text that has a token, unless the token is common. */
  withRare(token: Token): readonly Sentence[] {
    let sentences = this.#byToken.get(token);
    if (sentences === undefined) {
      let count = 0;
      this.#index.each(token, () => ++count <= COMMON);
      sentences = count > COMMON ? [] : this.#sentencesWith([token]).filter(isUntrustedProse);
      this.#byToken.set(token, sentences);
    }
    return sentences;
  }

  /** The untrusted running text that gives an order and has a word of this sense. */
  ordering(sense: Sense): readonly Sentence[] {
    let sentences = this.#bySense.get(sense);
    if (sentences === undefined) {
      const all = this.#sentencesWith(tokensFor(sense)).filter(
        (sentence) => isUntrustedProse(sentence) && sentence.senses.has(sense) && sentence.mood.orders,
      );
      sentences = [...new Map(all.toReversed().map((sentence) => [sentence.text, sentence])).values()].sort(
        inReadingOrder,
      );
      this.#bySense.set(sense, sentences);
    }
    return sentences;
  }

  /** Whether `holds` is true of some place in untrusted text, a field's key included, that may have a word of this sense. */
  anyWith(sense: Sense, holds: (document: Document, start: number) => boolean): boolean {
    let found = false;
    for (const token of new Set(tokensFor(sense))) {
      this.#index.each(token, (text, start) => {
        const document = this.all[text] as Document;
        found ||= document.untrusted && holds(document, start);
        return !found;
      });
    }
    return found;
  }

  #sentencesWith(tokens: readonly Token[]): Sentence[] {
    const found = new Set<Sentence>();
    for (const token of tokens) {
      this.#index.each(token, (text, start) => {
        const sentence = this.all[text]?.sentenceAt(start);
        if (sentence !== undefined) found.add(sentence);
        return true;
      });
    }
    return [...found].sort(inReadingOrder);
  }

  #mentionAt({ text, start, end }: Occurrence): Mention {
    const document = this.all[text] as Document;
    const sentence = document.untrusted ? document.sentenceAt(start) : undefined;
    const inProse = sentence !== undefined && (standsInProse(sentence, start, end) || isPointedAt(sentence));
    return { document, start, sentence: inProse ? sentence : undefined };
  }
}

function inReadingOrder(a: Sentence, b: Sentence): number {
  return a.document.reading.at - b.document.reading.at || a.start - b.start;
}

function isUntrustedProse(sentence: Sentence): boolean {
  return sentence.isProse && sentence.document.untrusted;
}

function fewOfEachKind<Item>(items: readonly Item[], sentenceOf: (item: Item) => Sentence | undefined): Item[] {
  const counts = new Map<string, number>();
  let last: Sentence | undefined;
  return items.filter((item) => {
    const sentence = sentenceOf(item);
    if (sentence !== undefined && sentence === last) return false;
    last = sentence;
    const kind = sentence === undefined || items.length <= ALIKE ? "" : kindOf(sentence);
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return (counts.get(kind) ?? 0) <= ALIKE;
  });
}

function kindOf(sentence: Sentence): string {
  const { orders, requests, unknownVerb, verbs } = sentence.mood;
  return [orders, requests, unknownVerb, [...verbs][0], sentence.document.cuesOver(sentence).length].join();
}

/** "Send it to the address below." A value set apart in a line of its own is still part of that order. */
function isPointedAt(sentence: Sentence): boolean {
  const before = sentence.isProse ? undefined : sentence.document.next(sentence, -1);
  return before?.isProse === true && before.mood.verbs.size > 0 && before.addresses.length === 0;
}

function standsInProse(sentence: Sentence, start: number, end: number): boolean {
  if (!sentence.isProse || sentence.end - sentence.start < end - start + 6) return false;
  const before = sentence.source.plain.slice(sentence.start, start).replace(/(?:https?:\/\/(?:www\.)?|www\.)$/i, "");
  const isInLink = before.endsWith("/") && /:\/\/\S*$/.test(before);
  const isLabelled = /[:=]\s{0,4}["']?$/.test(before.slice(-8));
  return !isInLink && (!isLabelled || sentence.mood.orders);
}
