import { sql } from "kysely";
import type { Report } from "../model/report.js";
import { type Rebuilt, rebuildSessions } from "../session/sessions.js";
import { inBatches } from "./batches.js";
import type { Database } from "./database.js";
import { anchorOf, keyOf } from "./keys.js";
import { loadGroups } from "./load.js";
import { loadQuestions, questionsOn, type StoredQuestion } from "./questions.js";
import { sessionKey } from "./sessions.js";
import type { SessionRow } from "./tables.js";

const HISTORY_BATCH = 50;
/** An audit stops short of its `limit` rather than take more memory than this. */
const MAX_AGENT_BYTES = 64 * 1024 * 1024;

/** Records that await analysis may have given the session another id already. */
export function findSession(all: readonly Rebuilt[], row: Pick<SessionRow, "key" | "anchor">): Rebuilt | undefined {
  return (
    all.find(({ session }) => keyOf(session.id) === row.key) ??
    all.find(({ records }) => records.some((record) => anchorOf(record) === row.anchor))
  );
}

export function rebuild(database: Database, id: string): Promise<Rebuilt | undefined> {
  return database.snapshot(async (tx) => {
    const row = await tx.selectFrom("sessions").selectAll().where("key", "=", sessionKey(id)).executeTakeFirst();
    const [group] = await loadGroups(tx, row ? [row.group_id] : []);
    return row && group && findSession(rebuildSessions(group.records), row);
  });
}

export async function rebuildAgent(database: Database, agent: string, limit: number): Promise<Rebuilt[]> {
  const rows = await database.db
    .selectFrom("sessions")
    .innerJoin("trace_groups", "id", "group_id")
    .select(["key", "id", "bytes"])
    .where("agent", "=", keyOf(agent))
    .orderBy("start", "desc")
    .limit(limit)
    .execute();
  const ids = new Set<string>();
  let bytes = 0;
  for (const row of rows) {
    if (bytes < MAX_AGENT_BYTES && !ids.has(row.id)) {
      ids.add(row.id);
      bytes += row.bytes;
    }
  }
  const keys = new Set(rows.map((row) => row.key));
  const groups = await database.snapshot((tx) => loadGroups(tx, ids));
  return groups.flatMap((group) => rebuildSessions(group.records)).filter(({ session }) => keys.has(keyOf(session.id)));
}

export interface Recorded extends Rebuilt {
  readonly report: Report;
  readonly questions: readonly StoredQuestion[];
}

export async function* history(database: Database, since: number): AsyncIterable<Recorded> {
  for (let last = ""; ; ) {
    const { ids, groups, reports, questions } = await database.snapshot(async (tx) => {
      const recent = tx.selectFrom("sessions").where("start", ">=", since);
      const rows = await tx
        .selectFrom("trace_groups")
        .select("id")
        .where("id", ">", last)
        .where((eb) => eb.or([eb("version", "=", eb.ref("analyzed")), eb("background", "=", 1)]))
        .where(({ exists }) => exists(recent.select("key").where((eb) => eb("group_id", "=", sql.ref<string>("id")))))
        .orderBy("id")
        .limit(HISTORY_BATCH)
        .execute();
      const ids = rows.map((row) => row.id);
      const reports = await inBatches(ids, (batch) =>
        recent.innerJoin("reports", "session", "key").select(["key", "body"]).where("group_id", "in", batch),
      );
      const questions = await loadQuestions(tx, database.format < 2 ? [] : ids);
      return {
        ids,
        questions,
        groups: await loadGroups(tx, ids),
        reports: new Map(reports.map((row) => [row.key, row.body])),
      };
    });
    for (const group of groups) {
      for (const rebuilt of rebuildSessions(group.records)) {
        const body = reports.get(keyOf(rebuilt.session.id));
        const own = questionsOn(rebuilt.records, questions.get(group.id) ?? []);
        if (body) yield { ...rebuilt, report: JSON.parse(body), questions: own };
      }
    }
    const next = ids.at(-1);
    if (next === undefined) return;
    last = next;
  }
}
