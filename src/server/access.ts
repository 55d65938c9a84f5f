import { createHash, timingSafeEqual } from "node:crypto";
import { BlockList, isIPv6 } from "node:net";
import type { MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../model/input-error.js";

export interface AccessOptions {
  readonly host: string;
  readonly sendToken?: string;
  readonly readToken?: string;
  /** Where people reach the page, if not at the address that the server listens on. */
  readonly publicUrl?: URL;
}

const MIN_TOKEN_LENGTH = 16;
const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

function isLoopback(host: string): boolean {
  const name = host.replace(/^\[|\]$/g, "").toLowerCase();
  return name === "localhost" || LOOPBACK.check(name, isIPv6(name) ? "ipv6" : "ipv4");
}

/** Refuses settings that would open the server to the network. */
export function checkAccess({ host, sendToken, readToken }: AccessOptions): void {
  if (!isLoopback(host) && !(sendToken && readToken)) {
    throw new InputError(
      `\`${host}\` is not a loopback address, so it needs two tokens: set PLANTRACE_SEND_TOKEN and PLANTRACE_READ_TOKEN`,
    );
  }
  for (const [name, token] of Object.entries({ send: sendToken, read: readToken })) {
    if (token && (token.length < MIN_TOKEN_LENGTH || /[^!-~]/.test(token))) {
      throw new InputError(
        `the ${name} token needs ${MIN_TOKEN_LENGTH} or more ASCII characters and no spaces: try \`openssl rand -hex 24\``,
      );
    }
  }
  if (sendToken && sendToken === readToken) {
    throw new InputError("the send and read tokens must differ, or every agent could read and close its own alerts");
  }
}

/** On loopback a browser is the way in: a foreign Host is DNS rebinding, and a foreign Origin is another site's script. */
export function refuseForeign({ host, publicUrl }: AccessOptions): MiddlewareHandler {
  if (!isLoopback(host)) return (_, next) => next();
  return (context, next) => {
    const url = new URL(context.req.url);
    if (!isLoopback(url.hostname) && url.hostname !== publicUrl?.hostname) {
      throw new HTTPException(403, { message: "foreign Host: behind a proxy, set --public-url" });
    }
    const origin = context.req.header("origin");
    if (origin !== undefined && origin !== url.origin && origin !== publicUrl?.origin) {
      throw new HTTPException(403, { message: "foreign Origin: behind a proxy, set --public-url" });
    }
    return next();
  };
}

/** Says why an `Authorization` header will not do. Lets everything through when there is no such token. */
export function tokenDenial(
  name: "send" | "read",
  token: string | undefined,
): (authorization: string | undefined) => string | undefined {
  if (!token) return () => undefined;
  // Digests have one length, so the comparison gives away neither the token's length nor a matching prefix.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digest(token);
  return (authorization = "") => {
    const given = /^bearer +(\S+)$/i.exec(authorization)?.[1] ?? "";
    if (timingSafeEqual(digest(given), expected)) return undefined;
    return `this needs the ${name} token, as \`Authorization: Bearer TOKEN\``;
  };
}

export function requireReadToken(token: string | undefined): MiddlewareHandler {
  const denial = tokenDenial("read", token);
  return (context, next) => {
    const message = denial(context.req.header("authorization"));
    if (!message) return next();
    context.header("www-authenticate", "Bearer");
    throw new HTTPException(401, { message });
  };
}
