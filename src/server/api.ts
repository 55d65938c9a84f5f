import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { InputError } from "../model/input-error.js";
import type { Store } from "../store/store.js";
import type { Views } from "../worker/views.js";
import { ALERT_QUERY, parsed, SESSION_QUERY, TRIAGE } from "./query.js";

const MAX_BODY_BYTES = 64 * 1024;

/** The JSON API, to be mounted at `/api`. It hands out only what the analysis has masked. */
export function api(store: Store, views: Views): Hono {
  const app = new Hono();

  app.get("/alerts", async (c) => c.json(await store.alerts(parsed(ALERT_QUERY, query(c)))));
  app.get("/alerts/:id", async (c) => c.json(found("alert", await store.alert(c.req.param("id")))));
  app.post("/alerts/:id/triage", bodyLimit({ maxSize: MAX_BODY_BYTES, onError: tooLarge }), async (c) => {
    const { state, note } = parsed(TRIAGE, await c.req.json().catch(notJson));
    return c.json(found("alert", await store.triage(c.req.param("id"), state, note)));
  });

  app.get("/sessions", async (c) => c.json(await store.sessions(parsed(SESSION_QUERY, query(c)))));
  app.get("/sessions/:id", async (c) => c.json(found("session", await store.report(c.req.param("id")))));
  app.get("/sessions/:id/alert", async (c) => c.json(found("alert", await store.alertOf(c.req.param("id")))));
  app.get("/sessions/:id/transcript", async (c) =>
    json(c, found("session", await views.transcript(c.req.param("id")))),
  );
  app.delete("/sessions/:id", async (c) => {
    found("session", await views.deleteSession(c.req.param("id")));
    return c.body(null, 204);
  });

  app.get("/agents", async (c) => c.json(await store.agents()));
  app.get("/agents/:name", async (c) => json(c, found("agent", await views.audit(c.req.param("name")))));

  return app;
}

function json(context: Context, text: string): Response {
  return context.body(text, 200, { "content-type": "application/json" });
}

/** A form sends its blank fields too. */
function query(context: Context): object {
  return Object.fromEntries(Object.entries(context.req.query()).filter(([, value]) => value !== ""));
}

function found<Value>(kind: string, value: Value | undefined | false): Value {
  if (!value) throw new HTTPException(404, { message: `no such ${kind}` });
  return value;
}

function notJson(): never {
  throw new InputError('the body must be JSON, such as {"state":"resolved","note":"key rotated"}');
}

function tooLarge(): never {
  throw new HTTPException(413, { message: `the body may be ${MAX_BODY_BYTES / 1024} KB` });
}
