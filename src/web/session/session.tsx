import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ChainLink, Finding, Report } from "../../model/report.js";
import { useAnswer } from "../data/use-answer.js";
import { explain, Loaded, useTitle } from "../parts/states.js";
import { Text } from "../parts/text.js";
import { AlertPanel, Outranked } from "./alert-panel.js";
import { Findings } from "./findings.js";
import { Flow } from "./flow.js";
import { counts, hasPassage, type Line, linesOf, stepKey } from "./lines.js";
import { Overview, SecondOpinion, Unseen } from "./overview.js";
import { type Jump, Trace } from "./trace.js";

export function SessionView({ id }: { id: string }): VNode {
  const report = useAnswer(id, (backend) => backend.report(id), { poll: true });
  useTitle(`Session ${id}`);
  return (
    <Loaded answer={report} what="session">
      {(value) => <Investigation report={value} />}
    </Loaded>
  );
}

function Investigation({ report }: { report: Report }): VNode {
  const { session, findings } = report;
  // A transcript costs the server an analysis, so it is fetched again only when the session has changed.
  const version = [report.start, report.end, report.steps.length, findings.length, report.summary].join();
  const transcript = useAnswer(session, (backend) => backend.transcript(session), { version });
  const alert = useAnswer(session, (backend) => backend.alertOf(session), { poll: true });
  const lines = useMemo(() => linesOf(report, transcript.value), [report, transcript.value]);
  const [chosen, setChosen] = useState<string>();
  const [jump, setJump] = useState<Jump>();

  const selected = findings.find(({ id }) => id === chosen) ?? findings.find(counts);
  // A call on its own makes no picture, so the flow then stays on the worst finding that has one.
  const drawn = [selected, ...findings.filter(counts)].find((each) => each?.chain.some(({ role }) => role !== "sink"));

  return (
    <>
      <Overview report={report} />
      {alert.value && <Outranked alert={alert.value} report={report} />}
      <Unseen report={report} />
      <SecondOpinion report={report} />
      {drawn && <Flow lines={lines} finding={drawn} onShow={(link) => setJump({ key: keyOf(link, lines) })} />}
      {transcript.error && (
        <p class="notice tone-danger" role="alert">
          <Text of={`The arguments and results could not be loaded. ${explain(transcript.error)}`} />
          <button type="button" class="link" onClick={transcript.refresh}>
            Try again
          </button>
        </p>
      )}
      <div class="investigation">
        <aside>
          {alert.value && <AlertPanel alert={alert.value} onSaved={alert.refresh} />}
          <Findings
            findings={findings}
            selected={selected}
            onSelect={({ id }) => setChosen(id)}
            onShowStep={(step) => setJump({ key: stepKey(step) })}
          />
        </aside>
        <Trace lines={lines} withPlan={report.plan.length > 0} opened={evidenceOf(selected, lines)} jump={jump} />
      </div>
    </>
  );
}

/** The lines to read first: the finding's passage and its call. If it has no passage, whatever may be the cause. */
function evidenceOf(finding: Finding | undefined, lines: readonly Line[]): Set<string> {
  if (!finding) return new Set();
  const keys = finding.chain.filter(({ role }) => role !== "read").map((link) => keyOf(link, lines));
  if (finding.chain.some(({ role }) => role === "instruction")) return new Set(keys);
  return new Set([...keys, ...lines.filter(isSuspect).map(({ key }) => key)]);
}

function isSuspect(line: Line): boolean {
  return line.kind === "call" ? hasPassage(line) : line.kind === "input" && line.label.integrity === "untrusted";
}

/** A link with no step is an input or a reply: the flagged one, else the last. */
function keyOf({ role, step, description }: ChainLink, lines: readonly Line[]): string {
  if (step !== null) return stepKey(step);
  const candidates = lines.filter((line) =>
    role === "sink" ? line.kind === "reply" : line.kind === "input" && line.description === description,
  );
  return (candidates.find(({ flagged }) => flagged) ?? candidates.at(-1))?.key ?? "";
}
