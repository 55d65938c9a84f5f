import type { Timeline } from "../timeline.js";
import { credentialsIn } from "./credentials.js";
import { decodings, type Range, withoutBackslashes } from "./decodings.js";
import { maskCredentials, maskRanges, merged } from "./mask.js";
import { PIECE, PieceIndex } from "./pieces.js";
import { type Value, valuesOf } from "./values.js";
import { COMMON_WORDS } from "./words.js";

export { maskCredentials };

/** A secret's value or a canary in a text. */
export interface Sighting {
  readonly value: Value;
  readonly encoding: string | undefined;
  /** It took earlier texts as well to give the value away. */
  readonly inPieces: boolean;
}

/** The secret values and canaries of one session, indexed once. */
export interface Secrets {
  /** The kinds of value that the session has. */
  readonly kinds: ReadonlySet<Value["kind"]>;
  /** Replaces every secret value, in any encoding, and every credential-shaped string. */
  mask(text: string): string;
  /** What `mask` replaces, in order. */
  locate(text: string): Range[];
  /**
   * The values that a text gives away. Pass the same `received` with each text that goes to one place, and it collects
   * their pieces.
   */
  find(text: string, received?: Set<number>): Sighting[];
}

/** A longer value is followed in parts, which bounds the cost of asking how much of one has gone out. */
const MAX_VALUE = 4096;

const NO_SECRETS: Secrets = {
  kinds: new Set(),
  mask: maskCredentials,
  locate: (text) => merged(credentialsIn(text)),
  find: () => [],
};

export function findSecrets(timeline: Timeline): Secrets {
  const values = valuesOf(timeline);
  if (values.length === 0) return NO_SECRETS;
  const spellings = values.flatMap((value) => spellingsOf(value.text).map((text) => ({ value, text })));
  const index = new PieceIndex(spellings.map(({ text }) => text));
  const short = values.filter(({ text }) => text.length < PIECE);
  const shortCanaries = short.filter(({ kind }) => kind === "canary");
  const shortPasswords = short.filter(({ kind }) => kind !== "canary").map(({ text }) => text);
  const shortest = shortCanaries.reduce((least, { text }) => Math.min(least, text.length), PIECE);

  function locate(text: string): Range[] {
    const ranges: Range[] = credentialsIn(text);
    for (const decoding of decodings(text, shortest)) {
      const runs: { start: number; end: number }[] = [];
      index.scan(decoding.text, (_, start) => {
        const last = runs.at(-1);
        if (last && start <= last.end) last.end = start + PIECE;
        else runs.push({ start, end: start + PIECE });
      });
      for (const run of runs) if (!isCommon(decoding.text.slice(run.start, run.end))) ranges.push(decoding.locate(run));
      for (const canary of shortCanaries) {
        for (const range of occurrences(decoding.text, canary.text)) ranges.push(decoding.locate(range));
      }
    }
    if (shortPasswords.length > 0) {
      const readable = withoutBackslashes(text);
      for (const range of shortPasswords.flatMap((password) => [...occurrences(readable.text, password)]))
        if (standsAlone(readable.text, range)) ranges.push(readable.locate(range));
    }
    return merged(ranges);
  }

  function find(text: string, received = new Set<number>()): Sighting[] {
    const sightings = new Map<Value, Sighting>();
    const pieces = new Set<number>();
    const encodings = new Map<number, string | undefined>();
    for (const { text: decoded, encoding } of decodings(text, shortest)) {
      index.scan(decoded, (piece) => {
        if (pieces.has(piece)) return;
        pieces.add(piece);
        received.add(piece);
        for (const owner of index.owners(piece)) if (!encodings.get(owner)) encodings.set(owner, encoding);
      });
      for (const value of shortCanaries) {
        if (!sightings.has(value) && decoded.includes(value.text))
          sightings.set(value, { value, encoding, inPieces: false });
      }
    }
    // Values that are much alike give each other away, so the one that is most there comes first.
    const candidates = Array.from(encodings, ([owner, encoding]) => {
      const covered = index.covered(owner, received);
      return { owner, encoding, covered, share: covered / (spellings[owner]?.text.length ?? 1) };
    });
    for (const { owner, encoding, covered } of candidates.sort((a, b) => b.share - a.share)) {
      const spelling = spellings[owner];
      if (!spelling || spelling.value.kind === "lookalike" || sightings.has(spelling.value)) continue;
      const needed = telling(spelling.text.length);
      if (covered < needed) continue;
      const { value } = spelling;
      sightings.set(value, { value, encoding, inPieces: index.covered(owner, pieces) < needed });
    }
    return [...sightings.values()];
  }

  return {
    kinds: new Set(values.map(({ kind }) => kind)),
    locate,
    find,
    mask: (text) => maskRanges(text, locate(text)),
  };
}

/** How much of a value must go out to count. Less may be a prefix that keys share, or the public half of a key pair. */
function telling(length: number): number {
  return Math.min(length, Math.max(2 * PIECE, Math.ceil((length * 2) / 3)));
}

/** Base64, hex and URL encoding decode to a value's UTF-8 bytes. */
function spellingsOf(value: string): string[] {
  const parts: string[] = [];
  for (const text of new Set([value, Buffer.from(value).toString("latin1")])) {
    const size = Math.ceil(text.length / Math.ceil(text.length / MAX_VALUE));
    for (let start = 0; start < text.length; start += size) parts.push(text.slice(start, start + size));
  }
  return parts;
}

export function standsAlone(text: string, { start, end }: Range): boolean {
  return !/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end));
}

function isCommon(text: string): boolean {
  return text.length < 2 * PIECE && COMMON_WORDS.has(text.toLowerCase().replace(/^[\W_]|[\W_]$/g, ""));
}

export function* occurrences(text: string, sought: string): Iterable<Range> {
  for (let start = text.indexOf(sought); start >= 0; start = text.indexOf(sought, start + sought.length)) {
    yield { start, end: start + sought.length };
  }
}
