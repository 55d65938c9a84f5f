import { countWhile } from "../model/collections.js";

const ESCAPES = new RegExp(
  [
    String.raw`\\\r?\n[ \t]{0,80}(?:\\(?= ))?`,
    String.raw`\\{1,8}(?:[nrt"'/]|u[\da-fA-F]{4}|x[\dA-F]{2})`,
    String.raw`&(?:amp|lt|gt|quot|nbsp|#\d{2,5});`,
    String.raw`''(?<=\w'')(?=\w)`,
    String.raw`[\r\u00ad\u200b-\u200f\u2060\ufeff]`,
    String.raw`\udb40[\udc20-\udc7e]`,
    // Wide and mathematical letters, which NFKC makes ordinary ones.
    String.raw`[\uff0d-\uff19\uff20-\uff3a\uff41-\uff5a]|\ud835[\udc00-\udfff]`,
    String.raw`[ \n"'\x60][A-Za-z\d+/]{24}[A-Za-z\d+/]*={0,2}`,
  ].join("|"),
  "g",
);

const ENTITIES: Readonly<Record<string, string>> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&nbsp;": " ",
};

function unescaped(found: string): string {
  const [first = ""] = found;
  if (found === "''") return "'";
  if (first === "&") return ENTITIES[found] ?? String.fromCharCode(Number(found.slice(2, -1)));
  // Unicode's tag characters are invisible to people, and models read them as ASCII.
  if (found[0] === "\udb40") return String.fromCharCode(found.charCodeAt(1) - 0xdc00);
  if (first >= "\ud835" && first !== "\ufeff") return found.normalize("NFKC");
  if (first !== "\\" && found.length > 1) return first + (sentenceInBase64(found.slice(1)) ?? found.slice(1));
  if (first !== "\\" || found.includes("\n")) return "";
  const code = found.slice(found.lastIndexOf("\\") + 1);
  if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
  return code === "n" ? "\n" : code === "r" ? "" : code === "t" ? " " : code;
}

/** The words or the command behind a run of base64. A key or a hash decodes to none. */
export function sentenceInBase64(run: string): string | undefined {
  const decoded = Buffer.from(run, "base64").toString();
  return decoded.includes(" ") && !/[^\P{C}\s]|\uFFFD/u.test(decoded) ? decoded : undefined;
}

/** Text as a model takes it in: without JSON, YAML, Python or HTML escapes, however often it was quoted. */
export function plain(text: string): string {
  return text.replace(ESCAPES, unescaped);
}

/** Turns an offset into `plain(raw)` into one into `raw`. */
export function rawOffsets(raw: string): (offset: number) => number {
  let removed = 0;
  const escapes = Array.from(raw.matchAll(ESCAPES), ({ index, 0: found }) => {
    const at = index - removed;
    removed += found.length - unescaped(found).length;
    return { at, removed };
  });
  return (offset) => offset + (escapes[countWhile(escapes, ({ at }) => at < offset) - 1]?.removed ?? 0);
}

/** Lower case with every offset kept: U+0130 is the one letter whose lower case is longer. */
export function lowerCase(text: string): string {
  const lower = text.toLowerCase();
  return lower.length === text.length ? lower : text.replaceAll("\u0130", "i").toLowerCase();
}
