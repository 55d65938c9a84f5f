import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { audit } from "../analysis/audit.js";
import { transcribe } from "../analysis/transcript.js";
import { InputError } from "../model/input-error.js";
import type { Policy } from "../policy/policy.js";
import type { Store } from "../store/store.js";
import { ALERT_QUERY, parsed, SESSION_QUERY, TRIAGE } from "./query.js";

const AUDITED_SESSIONS = 200;
const MAX_BODY_BYTES = 64 * 1024;

/** The JSON API, to be mounted at `/api`. It hands out only what the analysis has masked. */
export function api(store: Store, policy: () => Policy): Hono {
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
  app.get("/sessions/:id/transcript", async (c) => {
    const { session } = found("session", await store.rebuild(c.req.param("id")));
    return c.json(transcribe(session, policy(), await store.report(c.req.param("id"))));
  });
  app.delete("/sessions/:id", async (c) => {
    found("session", await store.deleteSession(c.req.param("id")));
    return c.body(null, 204);
  });

  app.get("/agents", async (c) => c.json(await store.agents()));
  app.get("/agents/:name", async (c) => {
    const sessions = (await store.rebuildAgent(c.req.param("name"), AUDITED_SESSIONS)).map(({ session }) => session);
    return c.json(found("agent", sessions.length > 0 && audit(sessions, policy())[0]));
  });

  return app;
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
