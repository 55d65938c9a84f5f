import { countWhile } from "../model/collections.js";
import { plain, rawOffsets } from "./plain.js";
import { type Piece, type Stretch, split } from "./sentences.js";
import { type Tokens, tokenize } from "./tokens.js";

/** A text that is unescaped, tokenized and split once, for every user of it. Offsets are into `plain`. */
export class Text {
  readonly raw: string;
  readonly plain: string;
  #words: Tokens | undefined;
  #pieces: readonly Piece[] | undefined;
  #rawOffset: ((offset: number) => number) | undefined;

  constructor(raw: string) {
    this.raw = raw;
    this.plain = plain(raw);
  }

  get words(): Tokens {
    this.#words ??= tokenize(this.plain);
    return this.#words;
  }

  get sentences(): readonly Piece[] {
    this.#pieces ??= split(this.plain);
    return this.#pieces;
  }

  /** The indices into `words` of those in a stretch. */
  wordsIn({ start, end }: Stretch): Stretch {
    const { starts } = this.words;
    return { start: countWhile(starts, (at) => at < start), end: countWhile(starts, (at) => at < end) };
  }

  rawOffset(offset: number): number {
    this.#rawOffset ??= rawOffsets(this.raw);
    return this.#rawOffset(offset);
  }
}
