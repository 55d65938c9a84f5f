import { setTimeout } from "node:timers/promises";
import { alertOf, countOpenAlerts, firingAlerts, getAlert, listAlerts, triage } from "./alerts.js";
import { connect } from "./database.js";
import { Intake } from "./intake.js";
import { claimDeliveries, countUndelivered, finishDelivery, retryDelivery } from "./outbox.js";
import { pack } from "./parcels.js";
import { answerQuestion, claimQuestions, leaseQuestion } from "./questions.js";
import { backlog, claim, reanalyze, release, renew, settle } from "./queue.js";
import { history, recordsOfAgent, recordsOfSession } from "./records.js";
import { deleteSession, prune } from "./removal.js";
import { save } from "./save.js";
import { getReport, listAgents, listSessions } from "./sessions.js";
import type { Store, StoreOptions } from "./store.js";

const READY_TIMEOUT_MS = 3000;

export async function open(location: string, options: StoreOptions): Promise<Store> {
  const database = await connect(location, options);
  const { db, events } = database;
  const intake = new Intake(database);
  return {
    write: (records) => intake.write(pack(records)),
    writeParcels: (parcels) => intake.write(parcels),
    watch(topic, listener) {
      events.on(topic, listener);
      return () => events.off(topic, listener);
    },
    ready() {
      const answer = db.selectFrom("plantrace_format").select("version").execute();
      return Promise.race([answer.then(Boolean, () => false), setTimeout(READY_TIMEOUT_MS, false, { ref: false })]);
    },
    backlog: () => backlog(database),
    figures: async () => ({
      backlog: await backlog(database),
      openAlerts: await countOpenAlerts(db),
      undelivered: await countUndelivered(database),
    }),

    sessions: (query = {}) => listSessions(db, query),
    report: (session) => getReport(db, session),
    recordsOfSession: (session) => recordsOfSession(database, session),
    recordsOfAgent: (agent, limit) => recordsOfAgent(database, agent, limit),
    history: (since = 0) => history(database, since),
    agents: () => listAgents(db),

    alerts: (query = {}) => listAlerts(db, query),
    alert: (id) => getAlert(db, id),
    alertOf: (session) => alertOf(db, session),
    triage: (id, state, note) => triage(database, id, state, note),
    outbox: {
      claim: (sink, limit, leaseMs) => claimDeliveries(database, sink, limit, leaseMs),
      done: (delivery) => finishDelivery(database, delivery),
      retry: (delivery, delayMs) => retryDelivery(database, delivery, delayMs),
      firing: () => firingAlerts(db),
    },
    questions: {
      claim: (limit, leaseMs) => claimQuestions(database, limit, leaseMs),
      lease: (id, ms) => leaseQuestion(database, id, ms),
      answer: (id, outcome) => answerQuestion(database, id, outcome),
    },
    work: {
      claim: (lane) => claim(database, lane),
      renew: (groups) => renew(database, groups),
      release: (group, hasBroken) => release(database, group, hasBroken),
      save: (analyses) => save(database, analyses),
      settle: () => settle(database),
    },

    deleteSession: (session, shareOf) => deleteSession(database, session, shareOf),
    prune: (retention) => prune(database, retention),
    reanalyze: (since) => reanalyze(database, since),
    async close() {
      await intake.drain();
      await database.inTurn(() => db.destroy());
    },
  };
}
