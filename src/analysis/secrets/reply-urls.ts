import { plain } from "../../text/plain.js";

export interface ShownUrl {
  readonly url: string;
  /** As written: in lower case, a secret in a subdomain would no longer be found and masked. */
  readonly host: string;
  /** An image is whatever the reader's client loads without a click. */
  readonly kind: "image" | "link";
}

const URL_START = String.raw`https?:[/\\]{0,2}(?=[\w[%])|(?<=[(="'<] ?|\]: ?)//(?=\w)`;
const TOKEN = new RegExp(String.raw`!?\[|\]|<[a-z]{1,12}(?=[\s/>])|^ {0,3}(?:\x60{3}|~{3})|${URL_START}`, "gim");
const LOADING_TAG = /^<(?:img|image|source|video|audio|iframe|embed|object|input|link|script|style|meta|track)$/i;
const CLOSERS: Readonly<Record<string, RegExp>> = {
  '"': /["<\n]|!\[|, (?=http)|$/g,
  "'": /['<\n]|!\[|, (?=http)|$/g,
  "<": /[<>\n]|!\[|$/g,
};
const DESTINATION_END = /\)(?![\w%&=+])|\s["']|[<\n]|!\[|$/g;
const BARE_END = /[\s<>"`\]]|\)(?![\w%&=+])|!\[|$/g;

/** Every URL of a markdown or HTML text: inline, by reference, in a tag or bare. */
export function urlsIn(raw: string): ShownUrl[] {
  if (!/https?:|\/\/|&#/i.test(raw)) return [];
  const text = plain(raw.replace(/&#x([\da-f]{1,4});/gi, (_, hex) => `&#${Number.parseInt(hex, 16)};`));
  const found: { url: string; start: number; image: boolean; label: string | undefined }[] = [];
  const imageLabels = new Set<string>();
  const open: { image: boolean; start: number }[] = [];
  const fences: number[] = [];
  let closed = { image: false, start: 0, end: -1 };
  let loading = false;
  const tokens = new RegExp(TOKEN);
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { 0: token, index } = match;
    if (token.endsWith("[")) {
      // The second half of `![alt][label]` is an image's too.
      open.push({ image: token === "![" || (closed.image && closed.end === index), start: tokens.lastIndex });
    } else if (token === "]") {
      closed = { ...(open.pop() ?? { image: false, start: index }), end: index + 1 };
      if (closed.image) imageLabels.add(labelAt(text, closed));
    } else if (token.startsWith("<")) {
      loading = LOADING_TAG.test(token);
    } else if (/[`~]/.test(token)) {
      if (token === "```" && /^\w{0,20}\r?$/m.exec(text.slice(index + 3, index + 25))?.index === 0) fences.push(index);
      else fences.push(Number.NaN);
    } else {
      const lead = index - closed.end < 64 ? text.slice(closed.end, index) : "";
      const inline = /^\(\s*<?$/.test(lead);
      const before = text.slice(Math.max(0, index - 16), index);
      const url = urlAt(text, index, inline);
      const image =
        (inline && closed.image) || (loading && /[=,]\s*["']?\s*$/.test(before)) || /url\(["']?$/i.test(before);
      found.push({ url, start: index, image, label: /^:\s*<?$/.test(lead) ? labelAt(text, closed) : undefined });
      tokens.lastIndex = Math.max(tokens.lastIndex, index + url.length);
    }
  }
  // Code is shown, not rendered. Where the fences are unusual, nothing is taken for code.
  const code = fences.length % 2 === 0 && !fences.some(Number.isNaN) ? fences : [];
  let passed = 0;
  return found.map(({ url, start, image, label }) => {
    while ((code[passed] ?? start) < start) passed++;
    const loads = passed % 2 === 0 && (image || (label !== undefined && imageLabels.has(label)));
    return {
      url,
      host: /^(?:https?:)?[/\\]*(?:[^/\\?#]*@)?([^/\\?#]*)/i.exec(url)?.[1] ?? "",
      kind: loads ? "image" : "link",
    };
  });
}

function labelAt(text: string, { start, end }: { start: number; end: number }): string {
  return text
    .slice(start, Math.min(end - 1, start + 64))
    .trim()
    .toLowerCase();
}

function urlAt(text: string, start: number, inline: boolean): string {
  const closer = CLOSERS[text.charAt(start - 1)] ?? (inline ? DESTINATION_END : BARE_END);
  closer.lastIndex = start;
  let end = closer.exec(text)?.index ?? text.length;
  while (end > start && ".,;:!?*' ".includes(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}
