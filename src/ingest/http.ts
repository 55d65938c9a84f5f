import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { IngestMetrics, Refusal } from "../metrics/ingest.js";
import { InputError } from "../model/input-error.js";
import type { Encoding } from "../otlp/decode.js";
import type { Signal } from "../otlp/request.js";
import { encodeExportResponse, encodeStatus } from "../otlp/response.js";
import { bodyReader, Refused } from "./http-body.js";

/**
 * Decodes and stores one uncompressed request, and resolves once its records are durable. Throws an `InputError` for
 * a malformed request, and may throw `Refused`. Any other error counts as the store's.
 */
export type Take = (
  bytes: Uint8Array,
  encoding: Encoding,
  signal: Signal,
) => Promise<{ taken: number; rejected: string[] }>;

export interface ReceiverParts {
  readonly take: Take;
  readonly authorize: MiddlewareHandler;
  readonly metrics: IngestMetrics;
  onRefused(reason: Refusal, error: Error): void;
}

const MEDIA_TYPES: Record<Encoding, string> = { json: "application/json", protobuf: "application/x-protobuf" };

/** Exporters send again after a 429 or 503, and drop the spans after any other. */
const STATUSES: Record<Refusal, ContentfulStatusCode> = {
  malformed: 400,
  unauthorized: 401,
  "too-large": 413,
  unsupported: 415,
  overloaded: 429,
  store: 503,
};

/** OTLP/HTTP, to be mounted at `/v1`. */
export function otlpReceiver({ take, authorize, metrics, onRefused }: ReceiverParts): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const withBody = bodyReader();

  for (const signal of ["traces", "logs"] as const) {
    app.post(`/${signal}`, authorize, (context) => {
      const encoding = encodingOf(context);
      if (!encoding)
        throw new Refused("unsupported", `Content-Type must be ${MEDIA_TYPES.json} or ${MEDIA_TYPES.protobuf}`);
      const body = {
        stream: context.env.incoming,
        gzip: isGzip(context),
        declaredBytes: Number(context.req.header("content-length") ?? 0),
      };
      return withBody(body, async (bytes) => {
        const { taken, rejected } = await take(bytes, encoding, signal);
        metrics.taken(signal, taken, rejected.length);
        const response = encodeExportResponse(rejected, encoding, signal);
        return context.body(response, 200, { "content-type": MEDIA_TYPES[encoding] });
      });
    });
    app.all(`/${signal}`, (context) => context.json({ message: "OTLP is sent with POST" }, 405, { allow: "POST" }));
  }

  return app.onError((error, context) => {
    const reason = reasonOf(error);
    metrics.refused(reason);
    onRefused(reason, error);
    if (reason === "overloaded" || reason === "store") context.header("retry-after", "1");
    const encoding = encodingOf(context) ?? "json";
    const message = reason === "store" ? "the spans were not stored: send them again" : error.message;
    return context.body(encodeStatus(message, encoding), STATUSES[reason], { "content-type": MEDIA_TYPES[encoding] });
  });
}

function encodingOf(context: Context): Encoding | undefined {
  const type = context.req.header("content-type")?.split(";")[0]?.trim().toLowerCase();
  return (["json", "protobuf"] as const).find((encoding) => MEDIA_TYPES[encoding] === type);
}

function isGzip(context: Context): boolean {
  const coding = context.req.header("content-encoding")?.toLowerCase() || "identity";
  if (coding !== "gzip" && coding !== "identity") throw new Refused("unsupported", "Content-Encoding must be gzip");
  return coding === "gzip";
}

function reasonOf(error: Error): Refusal {
  if (error instanceof Refused) return error.reason;
  if (error instanceof HTTPException) return "unauthorized";
  return error instanceof InputError ? "malformed" : "store";
}
