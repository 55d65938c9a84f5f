import { ShieldAlert } from "lucide";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Alert, isFiring } from "../../model/alert.js";
import { atLeast } from "../../model/grades.js";
import type { Report } from "../../model/report.js";
import { STATES, StateName } from "../parts/badges.js";
import { Icon } from "../parts/icon.js";
import { Ago, Text } from "../parts/text.js";
import { TriageButtons, type TriageChoice, TriageDialog } from "../parts/triage.js";

/** What the alert found, when the report no longer does. */
export function Outranked({ alert, report }: { alert: Alert; report: Report }): VNode | null {
  if (!isFiring(alert) || atLeast(report.severity, alert.severity)) return null;
  return (
    <section class="notice tone-danger">
      <Icon of={ShieldAlert} />
      <div>
        <h2>Its {alert.severity} alert stands, though the spans now read otherwise</h2>
        <Text of={alert.summary} />
      </div>
    </section>
  );
}

/** The alert's state, the ways on from there, and what was noted so far. */
export function AlertPanel({ alert, onSaved }: { alert: Alert; onSaved: () => void }): VNode {
  const [choice, setChoice] = useState<TriageChoice>();
  return (
    <section class="card" aria-label="Triage">
      <header class="card-heading">
        <h2>Triage</h2>
        <span class="badges" role="status">
          <StateName state={alert.state} />
        </span>
      </header>
      <div class="card-body">
        <TriageButtons
          state={alert.state}
          onChoose={(state) => setChoice({ alert: alert.id, summary: alert.summary, state })}
        />
        {alert.triage.length > 0 && (
          <ol class="history">
            {alert.triage.toReversed().map(({ state, note, time, by }) => (
              <li key={`${time} ${state}`}>
                <div class="facts">
                  <b>{STATES[state].name}</b>
                  <span>by {by === "analyst" ? "an analyst" : by}</span>
                  <Ago time={time} />
                </div>
                <Text of={note} />
              </li>
            ))}
          </ol>
        )}
      </div>
      {choice && <TriageDialog choice={choice} onSaved={onSaved} onClose={() => setChoice(undefined)} />}
    </section>
  );
}
