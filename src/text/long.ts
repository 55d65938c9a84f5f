// `replace` with a function, `match` and `split` first list every match, and one list too large aborts the process.

const SHORT = 1 << 16;
const BATCH = 4096;

/** Joins the parts as they come, so that their number does not matter. */
function joined(parts: Iterable<string>): string {
  const batches: string[] = [];
  let batch: string[] = [];
  for (const part of parts) {
    if (batch.push(part) < BATCH) continue;
    batches.push(batch.join(""));
    batch = [];
  }
  return [...batches, batch.join("")].join("");
}

/** `text.replace` with a global pattern that has no groups, for a text of any length. */
export function replaceEach(
  text: string,
  pattern: RegExp,
  replace: (found: string, at: number, text: string) => string,
): string {
  if (text.length < SHORT) return text.replace(pattern, replace);
  if (text.search(pattern) < 0) return text;
  function* parts(): Iterable<string> {
    const search = new RegExp(pattern);
    let from = 0;
    for (let match = search.exec(text); match !== null; match = search.exec(text)) {
      if (match.index > from) yield text.slice(from, match.index);
      from = search.lastIndex;
      yield replace(match[0], match.index, text);
    }
    yield text.slice(from);
  }
  return joined(parts());
}

/** The matches of a global pattern, end to end. */
export function matchesJoined(text: string, pattern: RegExp): string {
  if (text.length < SHORT) return text.match(pattern)?.join("") ?? "";
  function* parts(): Iterable<string> {
    for (const [found] of text.matchAll(pattern)) yield found;
  }
  return joined(parts());
}

/** A long text in parts that end at a line break or a space where there is one. Each repeats `overlap` characters or so. */
export function* partsOfLong(text: string, size: number, overlap = 0): Iterable<string> {
  const breakBefore = (offset: number): number => {
    const before = text.slice(offset - 1024, offset);
    const at = before.includes("\n") ? before.lastIndexOf("\n") : before.lastIndexOf(" ");
    return at < 0 ? offset : offset - 1023 + at;
  };
  let start = 0;
  while (text.length - start > size) {
    const end = breakBefore(start + size);
    yield text.slice(start, end);
    start = overlap === 0 ? end : breakBefore(end - overlap);
  }
  yield text.slice(start);
}
