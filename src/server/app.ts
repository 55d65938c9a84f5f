import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import type { HttpReceiver } from "../ingest/http.js";
import type { Metrics } from "../metrics/metrics.js";
import { InputError } from "../model/input-error.js";
import type { Store } from "../store/store.js";
import type { Views } from "../worker/views.js";
import { type AccessOptions, refuseForeign, requireReadToken } from "./access.js";
import { api } from "./api.js";
import { type Log, sparingly } from "./log.js";
import { page } from "./page.js";

export interface AppParts {
  readonly store: Store;
  readonly metrics: Metrics;
  readonly log: Log;
  readonly views: Views;
  /** Why the server should get no traffic now, if there is a reason. */
  unready(): Promise<string | undefined>;
}

/** Every route of the server. */
export function createApp(
  access: AccessOptions,
  { store, metrics, log, views, unready }: AppParts,
  receiver: HttpReceiver,
): Hono {
  const app = new Hono();
  const warn = sparingly(log);
  const reader = requireReadToken(access.readToken);

  app.use(refuseForeign(access));
  app.route("/v1", receiver);
  app.use("/api/*", reader, (context, next) => {
    context.header("cache-control", "no-store");
    context.header("x-content-type-options", "nosniff");
    return next();
  });
  app.route("/api", api(store, views));
  app.get("/", page());
  app.get("/healthz", (context) => context.json({ status: "ok" }));
  app.get("/readyz", async (context) => {
    const error = await unready();
    return error ? context.json({ error }, 503) : context.json({ status: "ok" });
  });
  app.get("/metrics", reader, async (context) => {
    const text = await metrics.scrape(await store.figures().catch(() => undefined));
    return context.body(text, 200, { "content-type": metrics.registry.contentType });
  });

  app.notFound((context) => {
    const hint = context.req.method === "POST" ? ": OTLP goes to /v1/traces and /v1/logs" : "";
    // Exporters seldom show a 404.
    if (hint) warn(`a POST went to no route${hint}`, {});
    return context.json({ error: `no such route${hint}` }, 404);
  });
  return app.onError(async (error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof InputError) return context.json({ error: error.message }, 400);
    warn("a request failed", { error });
    if (await store.ready()) return context.json({ error: "the request failed: see the server's log" }, 500);
    return context.json({ error: "the store does not answer" }, 503, { "retry-after": "1" });
  });
}
