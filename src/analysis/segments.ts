import type { Segment } from "../model/transcript.js";
import type { Range } from "./secrets/decodings.js";
import { MASK, merged } from "./secrets/mask.js";

export interface Mark extends Range {
  readonly mark: "passage" | "value" | "secret";
}

/** Where marks overlap, the first of these wins. */
const LAYERS = ["gap", "secret", "value", "passage"] as const;
const SURROUNDINGS = 400;
const MAX_HIGHLIGHTS = 40;

/** Longer than a private key, so that a secret which reaches into what is shown is seen whole. */
const SECRET_REACH = 20_000;

/**
 * Splits a text at its marks, and at the secrets that `locate` finds. Of one longer than `budget`, it keeps both ends
 * and what surrounds each highlight.
 */
export function segmentsOf(
  text: string,
  highlights: readonly Mark[],
  budget: number,
  locate: (text: string) => readonly Range[],
): Segment[] {
  const gaps = text.length > budget ? gapsIn(text.length, highlights, budget) : [];
  const marks = [...highlights];
  let from = 0;
  for (const gap of [...gaps, { start: text.length, end: Number.POSITIVE_INFINITY }]) {
    if (gap.end - gap.start <= 2 * SECRET_REACH) continue;
    for (const { start, end } of locate(text.slice(from, gap.start + SECRET_REACH)))
      marks.push({ start: from + start, end: from + end, mark: "secret" });
    from = gap.end - SECRET_REACH;
  }
  const layers = LAYERS.map((mark) => ({
    mark,
    ranges: mark === "gap" ? gaps : merged(marks.filter((each) => each.mark === mark)),
    next: 0,
  }));
  const segments: Segment[] = [];
  for (let at = 0; at < text.length; ) {
    let end = text.length;
    let top: Segment["mark"];
    for (const layer of layers) {
      while ((layer.ranges[layer.next]?.end ?? text.length) <= at) layer.next++;
      const range = layer.ranges[layer.next];
      if (range === undefined) continue;
      end = Math.min(end, range.start > at ? range.start : range.end);
      if (range.start > at) continue;
      top = layer.mark;
      break;
    }
    const shown = top === "secret" ? MASK : top === "gap" ? leftOut(end - at) : text.slice(at, end);
    segments.push(top === undefined ? { text: shown } : { text: shown, mark: top });
    at = end;
  }
  return segments;
}

function leftOut(count: number): string {
  return `${count.toLocaleString("en-US")} characters left out`;
}

function gapsIn(length: number, marks: readonly Mark[], budget: number): Range[] {
  const first = (mark: Mark["mark"]) => merged(marks.filter((each) => each.mark === mark)).slice(0, MAX_HIGHLIGHTS);
  const highlights = [...first("passage"), ...first("value")];
  const room = Math.floor(budget / (highlights.length + 1));
  const margin = Math.min(SURROUNDINGS, Math.floor(room / 4));
  const head = highlights.length > 0 ? margin * 2 : Math.floor(room * 0.75);
  const kept = merged([
    { start: 0, end: head },
    ...highlights.map(({ start, end }) => ({ start: start - margin, end: Math.min(end, start + room) + margin })),
    { start: length - Math.floor(head / 3), end: length },
  ]);
  return kept.slice(1).map(({ start }, index) => ({ start: kept[index]?.end ?? 0, end: start }));
}
