import { sql } from "kysely";
import { groupBy } from "../model/collections.js";
import type { Report } from "../model/report.js";
import { inBatches } from "./batches.js";
import type { Database } from "./database.js";
import { keyOf } from "./keys.js";
import { type LoadedGroup, loadGroups } from "./load.js";
import { loadQuestions } from "./questions.js";
import type { ClaimedGroup } from "./queue.js";
import { sessionKey } from "./sessions.js";
import type { SessionRow } from "./tables.js";

const HISTORY_BATCH = 50;
/** An audit leaves out sessions rather than take more memory than this. */
const MAX_AGENT_BYTES = 64 * 1024 * 1024;

/** The raw, unmasked records of a session's group, and how to tell the session among them. */
export interface SessionRecords extends Pick<SessionRow, "key" | "anchor"> {
  readonly group: LoadedGroup;
  /** As JSON. */
  readonly report: string;
}

export interface AgentRecords {
  readonly groups: readonly LoadedGroup[];
  /** Of the agent's sessions. A group may hold other agents' too. */
  readonly keys: ReadonlySet<string>;
}

export interface RecordedGroup extends ClaimedGroup {
  /** By the session's key. */
  readonly reports: ReadonlyMap<string, Report>;
}

export function recordsOfSession(database: Database, id: string): Promise<SessionRecords | undefined> {
  return database.snapshot(async (tx) => {
    const row = await tx
      .selectFrom("sessions")
      .innerJoin("reports", "session", "key")
      .select(["key", "anchor", "group_id", "body"])
      .where("key", "=", sessionKey(id))
      .executeTakeFirst();
    const [group] = await loadGroups(tx, row ? [row.group_id] : [], database.format);
    return row && group && { key: row.key, anchor: row.anchor, report: row.body, group };
  });
}

export async function recordsOfAgent(database: Database, agent: string, limit: number): Promise<AgentRecords> {
  const rows = await database.db
    .selectFrom("sessions")
    .innerJoin("trace_groups", "id", "group_id")
    .select(["key", "id", "bytes"])
    .where("agent", "=", keyOf(agent))
    .orderBy("start", "desc")
    .limit(limit)
    .execute();
  const ids = new Set<string>();
  let room = MAX_AGENT_BYTES;
  for (const { id, bytes } of rows) {
    if (bytes > room || ids.has(id)) continue;
    ids.add(id);
    room -= bytes;
  }
  const wanted = ids.size > 0 ? ids : rows.slice(0, 1).map(({ id }) => id);
  const groups = await database.snapshot((tx) => loadGroups(tx, wanted, database.format));
  return { groups, keys: new Set(rows.map((row) => row.key)) };
}

export async function* history(database: Database, since: number): AsyncIterable<RecordedGroup> {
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
        recent
          .innerJoin("reports", "session", "key")
          .select(["group_id", "key", "body"])
          .where("group_id", "in", batch),
      );
      const questions = await loadQuestions(tx, database.format < 2 ? [] : ids);
      return {
        ids,
        questions,
        groups: await loadGroups(tx, ids, database.format),
        reports: groupBy(reports, (row) => row.group_id),
      };
    });
    for (const group of groups) {
      const own = reports.get(group.id)?.map((row): [string, Report] => [row.key, JSON.parse(row.body)]);
      yield { ...group, reports: new Map(own), questions: questions.get(group.id) ?? [] };
    }
    const next = ids.at(-1);
    if (next === undefined) return;
    last = next;
  }
}
