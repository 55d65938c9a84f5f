import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Alert, AlertState } from "../../model/alert.js";
import type { AgentSummary, AlertQuery, Page, SessionQuery, SessionSummary } from "../../model/api.js";
import type { AgentAudit } from "../../model/audit.js";
import type { Report } from "../../model/report.js";
import type { Transcript } from "../../model/transcript.js";

/** A line of the queue. An alert has an id and a state only where a server keeps them. */
export type QueuedAlert = Pick<
  Alert,
  "session" | "agent" | "user" | "host" | "severity" | "rules" | "targets" | "summary" | "start"
> &
  Partial<Pick<Alert, "id" | "state">>;

/** Where the views get their data: the API, or the case file inside the page. */
export interface Backend {
  /** Whether its answers change, and alerts can be triaged. */
  readonly live: boolean;
  alerts(query: AlertQuery): Promise<Page<QueuedAlert>>;
  alertOf(session: string): Promise<Alert | null>;
  triage(alert: string, state: AlertState, note: string): Promise<unknown>;
  sessions(query: SessionQuery): Promise<Page<SessionSummary>>;
  report(session: string): Promise<Report>;
  transcript(session: string): Promise<Transcript>;
  agents(): Promise<readonly AgentSummary[]>;
  agent(name: string): Promise<AgentAudit>;
}

/** The backend answered, and the answer was no. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const BackendContext = createContext<Backend | null>(null);

export function useBackend(): Backend {
  const backend = useContext(BackendContext);
  if (!backend) throw new Error("The view has no backend.");
  return backend;
}
