import type { Range } from "./decodings.js";
import { PIECE } from "./pieces.js";

export function* occurrences(text: string, sought: string): Iterable<Range> {
  for (let start = text.indexOf(sought); start >= 0; start = text.indexOf(sought, start + sought.length)) {
    yield { start, end: start + sought.length };
  }
}

export function standsAlone(text: string, { start, end }: Range): boolean {
  return !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
}

const isAlphanumeric = (character: string): boolean => /[a-z\d]/i.test(character);

/** Where any of some texts shorter than a piece stands alone. */
export function* standingIn(text: string, sought: ReadonlySet<string>): Iterable<Range> {
  for (let start = 0; sought.size > 0 && start < text.length; start++) {
    if (isAlphanumeric(text.charAt(start - 1))) continue;
    for (let end = start + 1; end < start + PIECE && end <= text.length; end++)
      if (!isAlphanumeric(text.charAt(end)) && sought.has(text.slice(start, end))) yield { start, end };
  }
}
