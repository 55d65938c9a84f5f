import { Inbox, SearchX } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import type { Alert } from "../../model/alert.js";
import type { Page, SessionSummary } from "../../model/api.js";
import { useBackend } from "../data/backend.js";
import { Empty } from "../parts/states.js";
import { Ago, Text, WhoAndWhere } from "../parts/text.js";
import { links, type Route, withParams } from "../route.js";
import { count } from "../wording.js";

interface RowProps {
  of: Pick<SessionSummary, "session" | "agent" | "summary" | "start"> & Pick<Alert, "user" | "host">;
  badge: VNode;
  facts: ComponentChildren;
  children: ComponentChildren;
}

/** A session in a list. The whole row is its link. */
export function Row({ of, badge, facts, children }: RowProps): VNode {
  return (
    <li class="row" data-row>
      <div>{badge}</div>
      <div class="row-main">
        <a class="row-link" href={links.session(of.session)}>
          <Text of={of.summary} />
        </a>
        <div class="facts">
          <a class="agent" href={links.agent(of.agent)}>
            <Text of={of.agent} />
          </a>
          <WhoAndWhere of={of} />
          {facts}
        </div>
      </div>
      <div class="row-side">{children}</div>
      <Ago time={of.start} />
    </li>
  );
}

export function Pager({ route, page, noun }: { route: Route; page: Page<unknown>; noun: string }): VNode {
  const later = route.params.has("cursor");
  return (
    <nav class="pager" aria-label="Pages">
      <span role="status">
        {count(page.items.length, noun)}
        {(later || page.next) && " on this page"}
      </span>
      {later && (
        <a class="button" data-key="p" href={withParams(route, {})}>
          First page
        </a>
      )}
      {page.next && (
        <a class="button" data-key="n" href={withParams(route, { cursor: page.next })}>
          Next page
        </a>
      )}
    </nav>
  );
}

export function NoMatch({ route, noun }: { route: Route; noun: string }): VNode {
  return (
    <Empty icon={SearchX} title={`No ${noun} matches`}>
      {route.params.has("target") && (
        <p>Give a whole address, host or path. A host also finds its URLs and addresses.</p>
      )}
      <a class="button" href={`#/${route.section}`}>
        Clear filters
      </a>
    </Empty>
  );
}

export function NoSessions(): VNode {
  return (
    <Empty icon={Inbox} title="No sessions yet">
      {useBackend().live && (
        <>
          <p>Point an agent's OpenTelemetry exporter here. Its sessions appear as their spans arrive.</p>
          <pre>OTEL_EXPORTER_OTLP_ENDPOINT={location.origin}</pre>
          <p>
            To see it work on the example agents, run <code>plantrace demo</code>.
          </p>
        </>
      )}
    </Empty>
  );
}
