import { countWhile } from "../model/collections.js";
import { replaceEach } from "./long.js";
import { NumberList } from "./numbers.js";

/** One pass over a text. The pattern is global. */
export interface Rewriting {
  readonly pattern: RegExp;
  /** Quicker to look for than the pattern, and in every text that has that. */
  readonly sign?: RegExp;
  replace(found: string, at: number, text: string): string;
}

export function rewritten(text: string, { pattern, sign, replace }: Rewriting): string {
  return sign?.test(text) === false ? text : replaceEach(text, pattern, replace);
}

/** Turns an offset into the rewritten text into one into `text`. */
export function offsetsBefore(text: string, { pattern, replace }: Rewriting): (offset: number) => number {
  const [places, sums] = [new NumberList(), new NumberList()];
  let sum = 0;
  for (const { index, 0: found } of text.matchAll(pattern)) {
    places.push(index - sum);
    sum += found.length - replace(found, index, text).length;
    sums.push(sum);
  }
  const [changes, removed] = [places.done(), sums.done()];
  return (offset) => offset + (removed[countWhile(changes, (at) => at < offset) - 1] ?? 0);
}
