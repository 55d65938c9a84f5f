import { FILE_EXTENSIONS } from "./file-extensions.js";
import { memoize } from "./memoize.js";

export interface Target {
  readonly kind: "url" | "email" | "path" | "name";
  /** In lower case, for a URL, a bare host, an scp or git remote, and an address. */
  readonly host: string | undefined;
  /** Equal for two spellings of one target: no scheme, `www.`, trailing slash, display name or `./`; lower case. */
  readonly key: string;
}

const SCHEME = /^(?:(?:https?|ftp|wss?):[/\\]*|[a-z][a-z0-9+.-]{1,30}:\/\/)/i;
const ROOTED_PATH = /^(?:[/\\~.]|[a-z]:[/\\]|\$\{?\w)/i;
const HOST_CHARACTERS = /^[\p{L}\p{N}\p{M}_.-]{1,253}$/u;
const IP_ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]+\])$/i;
const TOP_LEVEL_DOMAIN = /\.(\p{L}{2,24}|xn--[a-z\d-]+)\.?$/iu;

/** Reads a target as the tool that gets it would: `https://good@evil/` is the host `evil`. */
export const parseTarget: (text: string) => Target = memoize(readTarget);

function readTarget(text: string): Target {
  const bare = withoutDisplayName(text.trim());
  if (/^file:/i.test(bare)) return path(bare.replace(/^file:(?:\/\/(?:localhost)?)?/i, ""));
  if (/^mailto:/i.test(bare)) return email(bare.slice("mailto:".length).split("?", 1)[0] ?? "") ?? name(bare);
  const scheme = SCHEME.exec(bare);
  if (scheme) return url(bare.slice(scheme[0].length)) ?? name(bare);
  if (/^\/\/[^/]/.test(bare)) return schemeless(bare.slice(2)) ?? path(bare);
  if (ROOTED_PATH.test(bare)) return path(bare);
  return email(bare) ?? schemeless(bare) ?? (looksLikePath(bare) ? path(bare) : name(bare));
}

/** The addresses of a list in one string, such as `Ann <a@x.example>, b@y.example`. Any other text is one target. */
export function splitTargets(text: string): string[] {
  const parts = text.split(/[\s,;<>]+/);
  const addresses = parts.filter((part) => part.includes("@") || SCHEME.test(part));
  // Commas and semicolons are ordinary characters inside one URL.
  const isOneUrl = SCHEME.test(text) && !/\s/.test(text);
  return addresses.length > 1 && !isOneUrl ? addresses.map((part) => part.replace(/^["'(]|["')]$/g, "")) : [text];
}

/** Forward slashes only, with `.` and `..` resolved as far as the text allows. */
export function normalizePath(text: string): string {
  const segments: string[] = [];
  for (const segment of text.split(/[/\\]/)) {
    if (segment === ".." && segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return (/^[/\\]/.test(text) ? "/" : "") + segments.join("/") || ".";
}

function withoutDisplayName(text: string): string {
  const open = text.endsWith(">") ? text.lastIndexOf("<") : -1;
  if (open < 0 || SCHEME.test(text)) return text;
  const inner = text.slice(open + 1, -1).trim();
  return inner.includes("@") || SCHEME.test(inner) ? inner : text;
}

function email(text: string): Target | undefined {
  const at = text.lastIndexOf("@");
  const [local, domain] = [text.slice(0, Math.max(at, 0)), text.slice(at + 1)];
  if (local === "" || /[\s/\\:?#]/.test(local) || !HOST_CHARACTERS.test(domain)) return undefined;
  const host = TOP_LEVEL_DOMAIN.test(domain) || domain === "localhost" ? url(domain)?.host : undefined;
  return host === undefined ? undefined : { kind: "email", host, key: `${local.toLowerCase()}@${host}` };
}

/** A bare host, a URL typed without its scheme, or an scp or git remote. */
function schemeless(text: string): Target | undefined {
  const end = text.search(/[/\\?#]/);
  const authority = end < 0 ? text : text.slice(0, end);
  if (/\s/.test(authority)) return undefined;
  const place = authority.slice(authority.lastIndexOf("@") + 1);
  const colon = place.indexOf(":", place.indexOf("]") + 1);
  const host = colon < 0 ? place : place.slice(0, colon);
  const hasUser = place !== authority;
  const isRemoteLogin = hasUser && colon > 0 && HOST_CHARACTERS.test(host);
  if (!isRemoteLogin && !isHost(host, end < 0 && !hasUser)) return undefined;
  if (colon < 0 || /^\d{1,5}$/.test(place.slice(colon + 1))) return url(text);
  return url(`${host}/${(place.slice(colon + 1) + text.slice(authority.length)).replace(/^\//, "")}`);
}

/** On its own, `setup.sh` is a file, although `.sh` is also a top-level domain. */
function isHost(text: string, couldBeFile: boolean): boolean {
  if (IP_ADDRESS.test(text) || text.toLowerCase() === "localhost") return true;
  const ending = HOST_CHARACTERS.test(text) ? TOP_LEVEL_DOMAIN.exec(text)?.[1] : undefined;
  if (ending === undefined) return false;
  return !couldBeFile || /^www\./i.test(text) || !FILE_EXTENSIONS.has(ending.toLowerCase());
}

/** Every scheme is read as HTTP, which brings hosts to lower case, Punycode and dotted decimal. */
function url(afterScheme: string): Target | undefined {
  // Punycode takes quadratic time, and no real host is this long.
  const authority = afterScheme.split(/[/\\?#]/, 1)[0] ?? "";
  if (authority.length - authority.lastIndexOf("@") > 1024) return undefined;
  try {
    const { hostname, port, pathname, search } = new URL(`http://${afterScheme}`);
    const host = hostname.replace(/\.$/, "");
    const place = host.replace(/^www\./, "") + (port === "" || port === "443" ? "" : `:${port}`);
    return { kind: "url", host, key: (place + pathname.replace(/\/$/, "") + search).toLowerCase() };
  } catch {
    return undefined;
  }
}

function looksLikePath(text: string): boolean {
  const extension = /\.(\w{1,10})$/.exec(text)?.[1]?.toLowerCase();
  return (extension !== undefined && FILE_EXTENSIONS.has(extension)) || (/[/\\]/.test(text) && !/\s/.test(text));
}

function path(text: string): Target {
  return { kind: "path", host: undefined, key: normalizePath(text).toLowerCase() };
}

function name(text: string): Target {
  return { kind: "name", host: undefined, key: text.toLowerCase() };
}
