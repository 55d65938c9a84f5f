import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { INSTRUCTIONS, RESPONSE_FORMAT } from "./instructions.js";

export interface Endpoint {
  /** What comes before `/chat/completions`. */
  readonly url: URL;
  readonly model: string;
  readonly key?: string;
  /** For one request, to the end of its response. */
  readonly timeoutMs: number;
}

export interface Completion {
  readonly content: string;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

/** Its message quotes neither the request nor the response, since either may hold the key. */
export class EndpointError extends Error {
  constructor(
    message: string,
    /** The fault is not in this one question. */
    readonly isDown = false,
    /** When the endpoint may be tried again, if trying again can help. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const RETRY_WAITS_MS = [500, 2000];
const LONGEST_WAIT_MS = 60_000;

const tokens = z.number().nonnegative().catch(0);
const COMPLETION = z.object({
  choices: z.tuple([z.object({ message: z.object({ content: z.string().nullish() }) })], z.unknown()),
  usage: z.object({ prompt_tokens: tokens, completion_tokens: tokens }).nullish(),
});

/** Asks a chat completions API, and again when it is busy or away. Rejects with an `EndpointError`, unless aborted. */
export async function complete(endpoint: Endpoint, question: string, signal?: AbortSignal): Promise<Completion> {
  for (const wait of RETRY_WAITS_MS) {
    try {
      return await post(endpoint, question, signal);
    } catch (error) {
      const after = error instanceof EndpointError ? error.retryAfterMs : undefined;
      if (after === undefined || after > LONGEST_WAIT_MS) throw error;
      await setTimeout(Math.max(wait, after), undefined, { signal });
    }
  }
  return post(endpoint, question, signal);
}

async function post(
  { url, model, key, timeoutMs }: Endpoint,
  question: string,
  signal?: AbortSignal,
): Promise<Completion> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const unanswered = (error: Error & { cause?: { code?: string } }): never => {
    signal?.throwIfAborted();
    if (timeout.aborted) throw new EndpointError(`it gave no answer in ${timeoutMs / 1000} s`, true);
    if (error instanceof SyntaxError) throw new EndpointError("its response is not JSON");
    throw new EndpointError(`it is unreachable (${error.cause?.code ?? error.name})`, true, 0);
  };
  const messages = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: question },
  ];
  const response = await fetch(`${url.origin}${url.pathname.replace(/\/+$/, "")}/chat/completions${url.search}`, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model, messages, response_format: RESPONSE_FORMAT }),
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    // Following one would hand the session to another host.
    redirect: "manual",
  }).catch(unanswered);
  if (!response.ok) {
    await response.body?.cancel();
    throw refusal(response);
  }
  const { data } = COMPLETION.safeParse(await response.json().catch(unanswered));
  if (data === undefined) throw new EndpointError("its response is no chat completion");
  return {
    content: data.choices[0].message.content ?? "",
    promptTokens: data.usage?.prompt_tokens ?? 0,
    completionTokens: data.usage?.completion_tokens ?? 0,
  };
}

function refusal({ status, headers }: Response): EndpointError {
  const message = `it answered HTTP ${status}`;
  if (status === 401 || status === 403) return new EndpointError(`${message}; check PLANTRACE_JUDGE_KEY`, true);
  if (status === 404)
    return new EndpointError(`${message}; check the model's name, and that the URL ends in /v1`, true);
  if (status !== 408 && status !== 429 && status < 500) return new EndpointError(message);
  const after = headers.get("retry-after") ?? "0";
  const ms = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000;
  return new EndpointError(message, true, Math.max(0, ms) || 0);
}
