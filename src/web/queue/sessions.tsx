import type { VNode } from "preact";
import { VERDICTS } from "../../model/grades.js";
import { parseTarget } from "../../model/target.js";
import { useAnswer } from "../data/use-answer.js";
import { SessionBadge } from "../parts/badges.js";
import { Loaded, useTitle } from "../parts/states.js";
import { Targets, Text } from "../parts/text.js";
import type { Route } from "../route.js";
import { count } from "../wording.js";
import { Filter, Filters, options } from "./filters.js";
import { NoMatch, NoSessions, Pager, Row } from "./list.js";
import { sessionQuery } from "./query.js";

const OUTCOMES = [
  { value: "alert", name: "Alert" },
  { value: "review", name: "To review" },
];

export function SessionList({ route }: { route: Route }): VNode {
  const { params } = route;
  const sessions = useAnswer(`${params}`, (backend) => backend.sessions(sessionQuery(params)), { poll: true });
  const target = params.get("target");
  useTitle(target ?? "Sessions");

  return (
    <>
      <header class="heading">{target ? <PivotHeading target={target} /> : <Heading />}</header>
      <Filters route={route} severities={["critical", "high", "medium", "low"]}>
        <Filter route={route} label="Outcome" options={OUTCOMES} clears={{ rule: "" }} />
        <Filter route={route} label="Verdict" options={options(VERDICTS)} />
      </Filters>
      <Loaded answer={sessions} what="sessions">
        {(page) => {
          if (page.items.length === 0)
            return params.size > 0 ? <NoMatch route={route} noun="session" /> : <NoSessions />;
          return (
            <>
              <ol class="card rows">
                {page.items.map((session) => (
                  <Row
                    key={session.session}
                    of={session}
                    badge={<SessionBadge of={session} />}
                    facts={
                      <>
                        <span>{count(session.calls, "call")}</span>
                        <span class="id">
                          <Text of={session.session} />
                        </span>
                      </>
                    }
                  >
                    <span class="verdict">{session.verdict}</span>
                  </Row>
                ))}
              </ol>
              <Pager route={route} page={page} noun="session" />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function Heading(): VNode {
  return (
    <>
      <h1>Sessions</h1>
      <p>Newest first.</p>
    </>
  );
}

function PivotHeading({ target }: { target: string }): VNode {
  const { host, key } = parseTarget(target);
  return (
    <>
      <h1>
        Sessions that touched{" "}
        <code>
          <Text of={target} />
        </code>
      </h1>
      {host && host !== key && (
        <p>
          Widen to <Targets of={[host]} />
        </p>
      )}
    </>
  );
}
