import type { Alert, AlertState } from "../model/alert.js";
import type { AlertQuery, Page } from "../model/api.js";
import { SEVERITIES, type Severity } from "../model/grades.js";
import { upsert } from "./batches.js";
import type { Database, Queries } from "./database.js";
import { alertAlias, keyOf, whoAndWhereTerms } from "./keys.js";
import { enqueue } from "./outbox.js";
import { after, page, pageSize, readTime } from "./paging.js";
import { type TrackedAlert, withTriage } from "./revisions.js";
import { hasTerm, sessionKey } from "./sessions.js";
import type { AlertRow } from "./tables.js";

export function alertRow(session: string, { alert, announced }: TrackedAlert): AlertRow {
  return {
    id: alert.id,
    session,
    state: alert.state,
    severity: SEVERITIES.indexOf(alert.severity),
    agent: keyOf(alert.agent),
    start: Date.parse(alert.start),
    rules: ` ${alert.rules.join(" ")} `,
    body: JSON.stringify(alert),
    announced: JSON.stringify(announced),
  };
}

export function tracked(row: Pick<AlertRow, "body" | "announced">): TrackedAlert {
  return { alert: JSON.parse(row.body), announced: JSON.parse(row.announced) };
}

export async function listAlerts(db: Queries, query: AlertQuery): Promise<Page<Alert>> {
  const size = pageSize(query.limit);
  let select = db.selectFrom("alerts").select(["severity", "start", "id", "body"]);
  if (query.agent !== undefined) select = select.where("agent", "=", keyOf(query.agent));
  for (const term of whoAndWhereTerms(query)) select = select.where(hasTerm("alerts.session", term));
  if (query.rule) select = select.where("rules", "like", `% ${query.rule} %`);
  if (query.severity) select = select.where("severity", ">=", SEVERITIES.indexOf(query.severity));
  if (query.state?.length) select = select.where("state", "in", query.state);
  if (query.since) select = select.where("start", ">=", readTime(query.since));
  if (query.until) select = select.where("start", "<=", readTime(query.until));
  if (query.cursor) select = select.where(after(query.cursor, ["severity", "start", "id"]));
  const rows = await select
    .orderBy("severity", "desc")
    .orderBy("start", "desc")
    .orderBy("id", "desc")
    .limit(size + 1)
    .execute();
  return page(rows, size, (row) => [row.severity, row.start, row.id]);
}

export async function* firingAlerts(db: Queries): AsyncIterable<Alert> {
  let cursor: string | undefined;
  do {
    const { items, next } = await listAlerts(db, { state: ["open", "acknowledged"], limit: 200, cursor });
    yield* items;
    cursor = next ?? undefined;
  } while (cursor);
}

/** The id may be that of an alert that merged into another. */
async function findAlert(db: Queries, id: string): Promise<AlertRow | undefined> {
  const all = db.selectFrom("alerts").selectAll();
  const heir = db.selectFrom("aliases").select("session").where("alias", "=", alertAlias(id));
  return (
    (await all.where("id", "=", keyOf(id)).executeTakeFirst()) ?? all.where("session", "=", heir).executeTakeFirst()
  );
}

export async function getAlert(db: Queries, id: string): Promise<Alert | undefined> {
  const row = await findAlert(db, id);
  return row && JSON.parse(row.body);
}

export async function alertOf(db: Queries, session: string): Promise<Alert | undefined> {
  const row = await db
    .selectFrom("alerts")
    .select("body")
    .where("session", "=", sessionKey(session))
    .executeTakeFirst();
  return row && JSON.parse(row.body);
}

export async function triage(
  database: Database,
  id: string,
  state: AlertState,
  note: string,
): Promise<Alert | undefined> {
  const triaged = await database.locked(async (tx) => {
    const row = await findAlert(tx, id);
    if (!row) return undefined;
    const before = tracked(row);
    const alert = withTriage(before.alert, state, note, "analyst");
    await upsert(tx, "alerts", "id", [alertRow(row.session, { ...before, alert })]);
    if (alert.revision > before.alert.revision) await enqueue(tx, database.sinks, [{ alert, since: Date.now() }]);
    return alert;
  });
  database.events.emit("outbox");
  return triaged;
}

export async function countOpenAlerts(db: Queries): Promise<Partial<Record<Severity, number>>> {
  const rows = await db
    .selectFrom("alerts")
    .select(["severity", db.fn.countAll().as("count")])
    .where("state", "=", "open")
    .groupBy("severity")
    .execute();
  return Object.fromEntries(rows.map((row) => [SEVERITIES[row.severity], Number(row.count)]));
}
