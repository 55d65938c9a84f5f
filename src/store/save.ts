import type { Alert } from "../model/alert.js";
import type { Report } from "../model/report.js";
import { alertRow, tracked } from "./alerts.js";
import { inBatches, upsert } from "./batches.js";
import type { Database, Queries } from "./database.js";
import { filed } from "./filing.js";
import { lockGroups } from "./groups.js";
import { enqueue } from "./outbox.js";
import { queueQuestions } from "./questions.js";
import { type Analysis, type AnalyzedSession, Changes, reconcile, type StoredSession } from "./reconcile.js";
import { removeSessions } from "./removal.js";
import { getReport } from "./sessions.js";
import type { GroupRow } from "./tables.js";

export interface Saved {
  /** Those that neither a merge, a deletion nor a later analysis had overtaken. */
  readonly accepted: readonly Analysis[];
  readonly revisions: readonly Alert[];
}

/** Stores a batch's reports, alerts and deliveries, and ends its leases, all in one transaction. */
export async function save(database: Database, analyses: readonly Analysis[]): Promise<Saved> {
  const saved = await database.shared(async (tx) => {
    const ids = analyses.map((analysis) => analysis.group.id);
    const groups = await lockGroups(tx, ids);
    const stored = await storedSessions(tx, ids);
    const changes = new Changes();
    const accepted: Analysis[] = [];
    const released: GroupRow[] = [];

    for (const analysis of analyses) {
      const { id, version } = analysis.group;
      const group = groups.get(id);
      if (!group || version < group.analyzed) continue;
      const known = stored.get(id)?.filter(({ row }) => row.joined <= version) ?? [];
      const { alerted, heldUntil } = reconcile(await keepFindings(tx, analysis, known), known, changes);
      const rested = Date.now() + analysis.restMs;
      const behind = group.version > version;
      accepted.push(analysis);
      released.push({
        ...group,
        analyzed: version,
        due: behind ? Math.min(rested, heldUntil ?? rested) : heldUntil,
        not_before: rested,
        background: behind ? group.background : 0,
        attempts: 0,
        alerted: Number(alerted || group.alerted),
      });
    }
    await upsert(tx, "trace_groups", "id", released);
    await apply(tx, changes);
    await queueQuestions(tx, changes.questions, changes.outgrownQuestions);
    await enqueue(tx, database.sinks, changes.revisions);
    return { accepted, revisions: changes.revisions.map((revision) => revision.alert) };
  });
  if (saved.revisions.length > 0) database.events.emit("outbox");
  return saved;
}

/** A failed analysis takes no finding away: unless it has a new one, it only adds its warnings to the last report. */
async function keepFindings(tx: Queries, analysis: Analysis, known: readonly StoredSession[]): Promise<Analysis> {
  if (!analysis.partial) return analysis;
  const sessions: AnalyzedSession[] = [];
  for (const session of withKnownIds(analysis.sessions, known)) {
    const last = session.failed ? await getReport(tx, session.id) : undefined;
    const had = new Set(last?.findings.map(({ id, severity }) => id + severity));
    if (!last || session.report.findings.some(({ id, severity }) => !had.has(id + severity))) sessions.push(session);
    else {
      const now: Report = JSON.parse(session.report.body);
      const warnings = new Map([...last.warnings, ...now.warnings].map((each) => [each.code, each]));
      sessions.push({ ...session, report: filed({ ...last, complete: false, warnings: [...warnings.values()] }) });
    }
  }
  return { ...analysis, sessions };
}

/** An analysis that could not even tell the sessions apart speaks for each one that the group had before. */
function withKnownIds(sessions: readonly AnalyzedSession[], known: readonly StoredSession[]): AnalyzedSession[] {
  return sessions.flatMap((session) =>
    session.anchors.length > 0 || known.length === 0
      ? session
      : known.map(({ row }) => ({ ...session, id: row.key, anchors: row.anchor ? [row.anchor] : [] })),
  );
}

async function storedSessions(tx: Queries, groups: readonly string[]): Promise<Map<string, StoredSession[]>> {
  const rows = await inBatches(groups, (batch) =>
    tx
      .selectFrom("sessions")
      .leftJoin("alerts", "alerts.session", "key")
      .selectAll("sessions")
      .select(["body", "announced"])
      .where("group_id", "in", batch),
  );
  const byGroup = new Map(groups.map((id) => [id, [] as StoredSession[]]));
  for (const { body, announced, ...row } of rows) {
    byGroup.get(row.group_id)?.push({ row, alert: body && announced ? tracked({ body, announced }) : undefined });
  }
  return byGroup;
}

async function apply(tx: Queries, changes: Changes): Promise<void> {
  for (const [key, heir] of changes.gone) {
    if (heir === undefined) continue;
    changes.aliases.set(key, heir);
    await tx.updateTable("aliases").set({ session: heir }).where("session", "=", key).execute();
  }
  await removeSessions(tx, [...changes.gone.keys()]);
  const aliases = [...changes.aliases].map(([alias, session]) => ({ alias, session }));
  await upsert(tx, "aliases", "alias", aliases);
  await upsert(tx, "sessions", "key", [...changes.sessions.values()]);

  const reports = [...changes.reports].map(([session, { body }]) => ({ session, body }));
  await upsert(tx, "reports", "session", reports);
  const terms = [...changes.reports].flatMap(([session, report]) => {
    const start = Date.parse(report.summary.start);
    return [...report.terms].map((term) => ({ term, start, session }));
  });
  await inBatches(changes.reports.keys(), (keys) => tx.deleteFrom("terms").where("session", "in", keys));
  await inBatches(terms, (batch) => tx.insertInto("terms").values(batch));

  await inBatches(changes.goneAlerts, (ids) => tx.deleteFrom("alerts").where("id", "in", ids));
  const alerts = changes.alerts.map((alert) => alertRow(alert.session, alert));
  await upsert(tx, "alerts", "id", alerts);
}
