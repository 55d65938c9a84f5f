import { getHeapStatistics } from "node:v8";

/** V8's limit counts the space for new objects too, where nothing can stay. */
const YOUNG_MB = 48;
/** The share of the heap that records may fill, which leaves room to rebuild and analyze their sessions. */
const SHARE = 0.7;

export const HEAP_ADVICE =
  "raise it with NODE_OPTIONS=--max-old-space-size=MB, give fewer files at a time, or load them into a store with `plantrace import`";

/** In MB, as `--max-old-space-size` sets it. */
export function heapLimit(): number {
  return Math.round(getHeapStatistics().heap_size_limit / 2 ** 20) - YOUNG_MB;
}

export function isHeapFull(): boolean {
  return getHeapStatistics().used_heap_size / 2 ** 20 > SHARE * heapLimit();
}
