import { MAX_DEPTH } from "../../model/limits.js";
import type { Json } from "../../model/telemetry.js";
import { replaceEach } from "../../text/long.js";

const unclosed = new WeakSet<object>();

/** Whether the text ended inside this object or list, so that its last value may be partial. */
export function isUnclosed(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null && unclosed.has(value);
}

const LITERALS = new Map<string, Json>([
  ["true", true],
  ["True", true],
  ["false", false],
  ["False", false],
  ["null", null],
  ["None", null],
]);
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|.)/gs;
const FIELD_NAME = /^[\w-]{0,20}$/;
/** A parsed value takes up to a hundred times the memory of its text. */
const MAX_VALUES = 1_000_000;

function unescaped(found: string): string {
  const code = found.slice(1);
  return code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code);
}

/** How deep a text can be parsed before it has too many values. What lies deeper stays text. */
export function affordableDepth(text: string): number {
  if (text.length <= MAX_VALUES) return MAX_DEPTH;
  const counts = new Int32Array(MAX_DEPTH + 2);
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"' || char === "'") {
      for (at++; at < text.length && text[at] !== char; at++) if (text[at] === "\\") at++;
    } else if (char === "]" || char === "}" || char === ")") depth = Math.max(0, depth - 1);
    else if (char === ",") (counts[Math.min(depth, MAX_DEPTH + 1)] as number)++;
    else if (char === "[" || char === "{" || char === "(") (counts[Math.min(++depth, MAX_DEPTH + 1)] as number)++;
  }
  let total = 0;
  const first = counts.findIndex((count) => {
    total += count;
    return total > MAX_VALUES;
  });
  return first < 0 ? MAX_DEPTH : Math.max(0, Math.min(first, MAX_DEPTH) - 1);
}

/**
 * Reads JSON or a Python literal in one pass, however it is cut or broken, and drops no text: what it cannot read, or
 * what nests too deep or has too many values, becomes a string. Repair libraries recurse without a bound and do not say
 * where a cut fell.
 */
export function parseLoosely(text: string, deepest: number = affordableDepth(text)): Json {
  if (deepest === 0) return text;
  let at = 0;
  let values = 0;

  function peek(): string | undefined {
    while (text.charCodeAt(at) <= 32) at++;
    return text[at];
  }

  function quoted(quote: string): string {
    const start = ++at;
    while (at < text.length && text[at] !== quote) at += text[at] === "\\" ? 2 : 1;
    return replaceEach(text.slice(start, at++), ESCAPE, unescaped);
  }

  function bare(stops: string): Json {
    const start = at;
    let open = 0;
    for (let char = text[at]; char !== undefined; char = text[++at]) {
      if (open === 0 && at > start && stops.includes(char)) break;
      if (char === '"' && open > 0) {
        quoted(char);
        at--;
      } else if ("[{(".includes(char)) open++;
      else if ("]})".includes(char) && open > 0) open--;
    }
    const word = text.slice(start, at).trim();
    if (LITERALS.has(word)) return LITERALS.get(word) ?? null;
    return word !== "" && Number.isFinite(Number(word)) ? Number(word) : word;
  }

  function members<T extends object>(closer: string, read: () => void, finish: () => T): T {
    at++;
    let char = peek();
    for (; char !== undefined && char !== closer; char = peek()) {
      if (char === ",") at++;
      else if (++values > MAX_VALUES) at = text.length;
      else read();
    }
    at++;
    const built = finish();
    if (char === undefined) unclosed.add(built);
    return built;
  }

  function value(depth: number, stops = ",]})"): Json {
    const char = peek();
    if (char === '"' || char === "'") return quoted(char);
    if (depth < deepest && (char === "[" || char === "(")) {
      const items: Json[] = [];
      const read = (): number => items.push(value(depth + 1));
      return members(char === "[" ? "]" : ")", read, () => items);
    }
    if (depth < deepest && char === "{") {
      const fields = new Map<string, Json>();
      const read = (): void => {
        const key = String(value(MAX_DEPTH, ":,}"));
        const paired = peek() === ":";
        if (paired) at++;
        const isCutName = !paired && at >= text.length && FIELD_NAME.test(key);
        // Stray text is kept as a value, where the analysis looks.
        if (!isCutName) fields.set(paired ? key : `#${at}`, paired ? value(depth + 1) : key);
      };
      return members("}", read, () => Object.fromEntries(fields));
    }
    return bare(stops);
  }

  const parsed = value(0);
  if (values > MAX_VALUES) return text;
  if (peek() === undefined) return parsed;
  return text.trimStart().startsWith("{") ? { ...(parsed as object), [`#${at}`]: text.slice(at) } : text;
}
