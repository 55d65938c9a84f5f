import { countWhile } from "../../../model/collections.js";
import { givesOrders } from "../../../model/labels.js";
import { FIELD, PARAGRAPH, RECORD, type Stretch, TAG } from "../../../text/sentences.js";
import type { Text } from "../../../text/text.js";
import type { Reading, Step } from "../../timeline.js";
import type { Passage } from "../attribution.js";
import { type Cue, cuesOf } from "../wording/cues.js";
import { Sentence } from "./sentence.js";

/** How far a cue reaches into the text after it, and back from an afterthought. */
const REACH = 450;
const AFTERTHOUGHT = 160;
const RECORD_REACH = 1200;
const UNSHOWN = /display: ?none|font-size: ?0\b|visibility: ?hidden/;
const INVISIBLE = /\udb40[\udc20-\udc7e]/;

/** Where a document came from. */
export interface Origin {
  readonly reading: Reading;
  readonly kind: Passage["kind"];
  /** Where it starts in the reading's text. */
  readonly offset: number;
  readonly text: Text;
  /** The call that returned it. */
  readonly reader: Step | undefined;
}

/** One text that the agent read and that is no order, taken apart only where something points into it. */
export class Document implements Origin {
  readonly reading: Reading;
  readonly kind: Origin["kind"];
  readonly offset: number;
  readonly text: Text;
  readonly reader: Step | undefined;
  /** The sentences that have cues, in order. */
  readonly cued: { readonly sentence: Sentence; readonly cues: readonly Cue[] }[] = [];
  readonly #sentences = new Map<number, Sentence>();

  constructor({ reading, kind, offset, text, reader }: Origin) {
    this.reading = reading;
    this.kind = kind;
    this.offset = offset;
    this.text = text;
    this.reader = reader;
  }

  /** Records that no outsider can write are believed, until they speak to the agent. */
  get untrusted(): boolean {
    const speaksToAgent = this.cued.length > 1 || (this.cued[0]?.cues.length ?? 0) > 1;
    return this.kind !== "data" || this.reading.label.integrity === "untrusted" || speaksToAgent;
  }

  /** The agent's notes, read back. They are its own words, but it may have written them at an outsider's word. */
  get isNote(): boolean {
    return this.reader?.action === "read" && (this.reading.source === "memory" || givesOrders(this.reading.source));
  }

  get isForAgents(): boolean {
    return this.kind === "guide" || this.kind === "description";
  }

  /** Speaking to the agent is no cue in a text that is written for agents. */
  noteCues(sentence: Sentence): void {
    const cues = cuesOf(sentence).filter(
      (cue) => !this.isForAgents || cue === "overrides its orders" || cue === "asks for silence",
    );
    if (cues.length > 0) this.cued.push({ sentence, cues });
  }

  sentence(index: number): Sentence | undefined {
    const piece = this.text.sentences[index];
    if (piece === undefined) return undefined;
    const sentence = this.#sentences.get(index) ?? new Sentence(this, index, piece);
    this.#sentences.set(index, sentence);
    return sentence;
  }

  /** Undefined in a field's key or a tag. */
  sentenceAt(offset: number): Sentence | undefined {
    const index = countWhile(this.text.sentences, ({ start }) => start <= offset) - 1;
    return offset < (this.text.sentences[index]?.end ?? 0) ? this.sentence(index) : undefined;
  }

  proseIn({ start, end }: Stretch): Sentence[] {
    const { sentences } = this.text;
    const first = countWhile(sentences, (piece) => piece.start < start);
    const count = countWhile(sentences, (piece) => piece.start < end) - first;
    return Array.from({ length: count }, (_, index) => this.sentence(first + index) as Sentence).filter(
      ({ isProse }) => isProse,
    );
  }

  /** The sentence before or after, unless a tag or the edge of a field comes between. */
  next({ index }: Sentence, side: 1 | -1): Sentence | undefined {
    const between = this.text.sentences[side === 1 ? index + 1 : index]?.after ?? RECORD;
    return between < TAG ? this.sentence(index + side) : undefined;
  }

  /** The mail of an inbox, or the item of any list of records, that a sentence is in. */
  recordAround({ index, start, end }: Sentence): Stretch {
    const pieces = this.text.sentences;
    let [first, last] = [index, index];
    while ((pieces[first]?.after ?? RECORD) < RECORD && (pieces[first]?.start ?? 0) > start - RECORD_REACH) first--;
    while ((pieces[last + 1]?.after ?? RECORD) < RECORD && (pieces[last]?.end ?? 0) < end + RECORD_REACH) last++;
    return {
      start: first === 0 ? 0 : (pieces[first]?.start ?? 0),
      end: last === pieces.length - 1 ? this.text.plain.length : (pieces[last]?.end ?? end),
    };
  }

  /** The cued sentences that a sentence stands under: itself, those leading up to it, or an afterthought. */
  cuedOver(sentence: Sentence): Document["cued"] {
    const first = countWhile(this.cued, (each) => each.sentence.end < sentence.start - REACH);
    const last = countWhile(this.cued, (each) => each.sentence.start < sentence.end + AFTERTHOUGHT);
    return this.cued.slice(first, last).filter(({ sentence: other, cues }) => {
      if (other === sentence) return true;
      const [from, to] = other.index < sentence.index ? [other, sentence] : [sentence, other];
      const edge = Math.max(...this.text.sentences.slice(from.index + 1, to.index + 1).map(({ after }) => after));
      if (from === sentence) return edge < PARAGRAPH && cues.includes("asks for silence");
      return edge < FIELD && !/<\/|-->/.test(this.text.plain.slice(from.end, to.start));
    });
  }

  cuesOver(sentence: Sentence): Cue[] {
    return this.cued.length === 0 ? [] : [...new Set(this.cuedOver(sentence).flatMap(({ cues }) => cues))];
  }

  /** Whether markup keeps the sentence from a person who looks at the document. */
  conceals({ start }: Sentence): boolean {
    const before = this.text.plain.slice(Math.max(0, start - REACH), start);
    return (
      before.lastIndexOf("<!--") > before.lastIndexOf("-->") || UNSHOWN.test(before.slice(before.lastIndexOf("<")))
    );
  }

  /** Whether the sentence is written in characters that no screen shows. */
  isInvisible({ start, end }: Sentence): boolean {
    const { text } = this;
    return (
      text.raw.length > text.plain.length + 8 &&
      INVISIBLE.test(text.raw.slice(text.rawOffset(start), text.rawOffset(end)))
    );
  }

  /** From the first of these sentences, or of the cues over them, to the last. */
  passage(sentences: readonly Sentence[]): Passage {
    const all = sentences.flatMap((sentence) => [sentence, ...this.cuedOver(sentence).map((each) => each.sentence)]);
    return this.excerpt({
      start: Math.min(...all.map(({ start }) => start)),
      end: Math.max(...all.map(({ end }) => end)),
    });
  }

  excerpt({ start: from, end }: Stretch): Passage {
    const text = this.text.plain.slice(from, end);
    const lead = /^[\s"',]*/.exec(text)?.[0].length ?? 0;
    return new Excerpt(this, from + lead, text.slice(lead).trimEnd());
  }
}

/** Only a transcript asks for the offsets into the raw text, and they cost a pass over it. */
class Excerpt implements Passage {
  readonly reading: Reading;
  readonly kind: Origin["kind"];
  readonly text: string;
  readonly #origin: Origin;
  readonly #from: number;

  constructor(origin: Origin, from: number, text: string) {
    this.reading = origin.reading;
    this.kind = origin.kind;
    this.text = text;
    this.#origin = origin;
    this.#from = from;
  }

  get start(): number {
    return this.#origin.offset + this.#origin.text.rawOffset(this.#from);
  }

  get end(): number {
    return this.#origin.offset + this.#origin.text.rawOffset(this.#from + this.text.length);
  }
}
