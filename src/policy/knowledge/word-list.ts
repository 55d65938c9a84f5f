/** The words of a text, so that a long list reads as prose. */
export function wordList(text: string): ReadonlySet<string> {
  return new Set(text.match(/\S+/g));
}

/** Each word of each list, with what it stands for. */
export function wordTable<T>(rows: readonly (readonly [T, string])[]): ReadonlyMap<string, T> {
  return new Map(rows.flatMap(([meaning, text]) => [...wordList(text)].map((word) => [word, meaning] as const)));
}
