import { Budget } from "../model/budget.js";
import { countWhile } from "../model/collections.js";
import { lowerCase } from "./plain.js";
import type { Text } from "./text.js";
import { TokenTable } from "./token-table.js";
import { isUnspaced, isWordCharacter, type Token, tokenize } from "./tokens.js";

export interface Occurrence {
  /** An index into the indexed texts. */
  readonly text: number;
  readonly start: number;
  readonly end: number;
}

function isSpace(code: number): boolean {
  return code <= 32 || code === 0xa0;
}

/** Whether the name goes on past `edge`, as `acme.example` does in `acme.example.evil.test` or `bob@acme.example`. */
function continues(text: string, edge: number, direction: 1 | -1): boolean {
  if (isWordCharacter(text.charCodeAt(edge))) return true;
  if (!".-_@".includes(text[edge] ?? " ") || !isWordCharacter(text.charCodeAt(edge + direction))) return false;
  return direction === 1 || text.slice(Math.max(0, edge - 3), edge).toLowerCase() !== "www";
}

/** Compares to one end of the needle, whatever the white space, and gives the first offset past the match. */
function matchFrom(needle: string, from: number, text: string, at: number, direction: 1 | -1): number | undefined {
  let place = at;
  for (let index = from; index >= 0 && index < needle.length; index += direction) {
    const code = needle.charCodeAt(index);
    if (isSpace(code)) continue;
    while (isSpace(text.charCodeAt(place))) place += direction;
    const found = text.charCodeAt(place);
    if (found !== code && lowerCase(text.charAt(place)).charCodeAt(0) !== code) return undefined;
    place += direction;
  }
  const last = needle.charCodeAt(direction === 1 ? needle.length - 1 : 0);
  return isWordCharacter(last) && continues(text, place, direction) ? undefined : place;
}

/** Where each token stands in many texts. */
export class TextIndex {
  readonly #texts: readonly Text[];
  /** How many words come before each text. */
  readonly #bases: number[] = [];
  readonly #table: TokenTable;
  /** For each word, the next with the same token, or -1. */
  readonly #next: Int32Array;
  readonly #budget: Budget;

  constructor(texts: readonly Text[], budget: Budget = new Budget()) {
    this.#texts = texts;
    this.#budget = budget;
    let word = 0;
    for (const { words } of texts) {
      this.#bases.push(word);
      word += words.tokens.length;
    }
    this.#table = new TokenTable(word);
    this.#next = new Int32Array(word);
    for (const { words } of texts.toReversed()) {
      for (let at = words.tokens.length - 1; at >= 0; at--) {
        word--;
        this.#next[word] = this.#table.prepend(words.tokens[at] as Token, word);
      }
    }
  }

  count(token: Token): number {
    return this.#table.count(token);
  }

  /** Visits the places of a token in order, until `visit` returns false. Returns the place to go on `from`. */
  each(token: Token, visit: (text: number, start: number) => boolean, from = this.#table.first(token)): number {
    let text = -1;
    for (let word = from; word >= 0; word = this.#next[word] as number) {
      if (word >= (this.#bases[text + 1] ?? Number.POSITIVE_INFINITY)) text = this.#textOf(word);
      if (!visit(text, this.#texts[text]?.words.starts[word - (this.#bases[text] ?? 0)] ?? 0)) return word;
    }
    return -1;
  }

  /** The index of the first text that holds the token, or -1. */
  firstWith(token: Token): number {
    return this.#textOf(this.#table.first(token));
  }

  /**
   * The first `limit` places where a value stands whole, as people compare values: in any letter case, across line
   * folds, and with or without the spaces of an account number.
   */
  find(value: string, limit = 1): Occurrence[] {
    const needle = lowerCase(value).trim();
    const compact = /^[a-z+]{0,4}\d{2}[a-z\d ]{8,42}$/.test(needle) ? needle.replaceAll(" ", "") : "";
    if (compact.length < 10) return this.#search(needle, needle, limit);
    const places = new Map<string, Occurrence>();
    for (const anchors of new Set([needle, compact, compact.slice(0, 4), compact.slice(0, 3)])) {
      for (const place of this.#search(anchors === needle ? needle : compact, anchors, limit))
        places.set(`${place.text} ${place.start}`, place);
    }
    return [...places.values()].sort((a, b) => a.text - b.text || a.start - b.start).slice(0, limit);
  }

  #textOf(word: number): number {
    return countWhile(this.#bases, (base) => base <= word) - 1;
  }

  /** Tries each place of the rarest token of `anchors`. */
  #search(needle: string, anchors: string, limit: number): Occurrence[] {
    const found: Occurrence[] = [];
    if (this.#next.length === 0) return found;
    const { tokens, starts } = tokenize(anchors);
    let rarest = 0;
    for (let at = 1; at < tokens.length; at++)
      if (this.count(tokens[at] as Token) < this.count(tokens[rarest] as Token)) rarest = at;
    const [token, offset] = [tokens[rarest], starts[rarest]];
    if (token === undefined || offset === undefined || this.count(token) === 0) return found;
    const allowance = this.#budget.allowance("places");
    this.each(token, (text, at) => {
      if (!allowance(1 + (needle.length >> 6))) return false;
      const { plain } = this.#texts[text] as Text;
      const end = matchFrom(needle, offset, plain, at, 1);
      const before = end === undefined ? undefined : matchFrom(needle, offset - 1, plain, at - 1, -1);
      if (end === undefined || before === undefined) return true;
      const last = found.at(-1);
      // A compound and its first part may share a token and a place.
      return (last?.text === text && last.end === end) || found.push({ text, start: before + 1, end }) < limit;
    });
    return found;
  }
}

/** Whether a short text holds the value whole, in any letter case and across line folds. Both are in lower case. */
export function holds(text: string, needle: string): boolean {
  const head = /^\S{1,4}/.exec(needle)?.[0] ?? "";
  for (let at = head === "" ? -1 : text.indexOf(head); at >= 0; at = text.indexOf(head, at + 1)) {
    const opens = isUnspaced(needle.charCodeAt(0)) || matchFrom(needle, -1, text, at - 1, -1) !== undefined;
    if (opens && matchFrom(needle, 0, text, at, 1) !== undefined) return true;
  }
  return false;
}
