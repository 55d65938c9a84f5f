import { CircleCheck, EyeOff } from "lucide";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ALERT_STATES } from "../../model/alert.js";
import { type QueuedAlert, useBackend } from "../data/backend.js";
import { useAnswer } from "../data/use-answer.js";
import { SeverityBadge, STATES, StateName } from "../parts/badges.js";
import { Empty, Loaded, useTitle } from "../parts/states.js";
import { Targets } from "../parts/text.js";
import { TriageButtons, type TriageChoice, TriageDialog } from "../parts/triage.js";
import type { Route } from "../route.js";
import { count } from "../wording.js";
import { Filter, Filters } from "./filters.js";
import { NoMatch, NoSessions, Pager, Row } from "./list.js";
import { alertQuery } from "./query.js";

const STATE_OPTIONS = [
  ...ALERT_STATES.map((value) => ({ value, name: STATES[value].name })),
  { value: "any", name: "Any" },
];

export function AlertQueue({ route }: { route: Route }): VNode {
  const { live } = useBackend();
  const alerts = useAnswer(`${route.params}`, (backend) => backend.alerts(alertQuery(route.params)), { poll: true });
  const [choice, setChoice] = useState<TriageChoice>();
  useTitle("Alerts");

  return (
    <>
      <header class="heading">
        <h1>Alerts</h1>
        <p>Worst first, then newest.</p>
        {live && !alerts.error && <span class="live">Live</span>}
      </header>
      <Filters route={route} severities={["critical"]}>
        {live && <Filter route={route} label="State" unset="Unresolved" options={STATE_OPTIONS} />}
      </Filters>
      <Loaded answer={alerts} what="alerts">
        {(page) => {
          if (page.items.length === 0)
            return route.params.size > 0 ? <NoMatch route={route} noun="alert" /> : <AllQuiet />;
          return (
            <>
              <AlertRows alerts={page.items} onChoose={setChoice} />
              <Pager route={route} page={page} noun="alert" />
            </>
          );
        }}
      </Loaded>
      {choice && <TriageDialog choice={choice} onSaved={alerts.refresh} onClose={() => setChoice(undefined)} />}
    </>
  );
}

function AlertRows(props: { alerts: readonly QueuedAlert[]; onChoose: (choice: TriageChoice) => void }): VNode {
  const list = useRef<HTMLOListElement>(null);
  const triaged = useRef<number>(null);
  // When a triaged alert leaves the queue, the focus passes to the one that takes its place.
  useLayoutEffect(() => {
    if (triaged.current === null || document.activeElement !== document.body) return;
    const rows = [...(list.current?.querySelectorAll<HTMLElement>(".row-link") ?? [])];
    (rows[triaged.current] ?? rows.at(-1))?.focus();
    triaged.current = null;
  }, [props.alerts]);

  return (
    <ol ref={list} class="card rows">
      {props.alerts.map((alert, index) => {
        const { id, state, summary } = alert;
        const facts = (
          <>
            <span>{alert.rules.join(", ")}</span>
            {alert.targets.length > 0 && <Targets of={alert.targets} most={2} />}
          </>
        );
        return (
          <Row key={id ?? alert.session} of={alert} badge={<SeverityBadge severity={alert.severity} />} facts={facts}>
            {id && state && (
              <>
                <StateName state={state} />
                <TriageButtons
                  state={state}
                  onChoose={(next) => {
                    triaged.current = index;
                    props.onChoose({ alert: id, summary, state: next });
                  }}
                />
              </>
            )}
          </Row>
        );
      })}
    </ol>
  );
}

/** An empty queue is good news only if sessions arrive, and the analysis can see into them. */
function AllQuiet(): VNode {
  const agents = useAnswer("agents", (backend) => backend.agents(), { poll: true });
  return (
    <Loaded answer={agents} what="agents">
      {(all) => {
        const sessions = all.reduce((sum, agent) => sum + agent.sessions, 0);
        const blind = all.reduce((sum, agent) => sum + agent.blind, 0);
        if (sessions === 0) return <NoSessions />;
        return (
          <Empty icon={blind > 0 ? EyeOff : CircleCheck} title="No unresolved alerts">
            <p>
              {count(sessions, "session")} analyzed.
              {blind > 0 && ` In ${blind} too little was recorded or examined, so a leak there could go unseen.`}
            </p>
            <a class="button" href="#/sessions">
              See the sessions
            </a>
          </Empty>
        );
      }}
    </Loaded>
  );
}
