import { partsOfLong } from "./long.js";
import { plain } from "./plain.js";
import { wordsOf } from "./tokens.js";

const PART = 1 << 16;

/** The words of a text of any length, a part at a time. */
export function* wordsByPart(text: string): Iterable<string[]> {
  for (const part of partsOfLong(text, PART)) yield wordsOf(plain(part).toLowerCase());
}

/** Visits each run of so many words, unescaped and in lower case. `opens` says which first words are worth it. */
export function eachPhrase(
  text: string,
  lengths: Iterable<number>,
  visit: (phrase: string) => void,
  opens: (word: string) => boolean = () => true,
): void {
  const counts = [...lengths];
  const longest = Math.max(0, ...counts);
  let carried: string[] = [];
  for (const part of wordsByPart(text)) {
    const words = carried.concat(part);
    for (let at = 0; at < words.length; at++) {
      if (!opens(words[at] as string)) continue;
      for (const count of counts)
        if (at + count > carried.length && at + count <= words.length) visit(words.slice(at, at + count).join(" "));
    }
    carried = words.slice(-longest);
  }
}
