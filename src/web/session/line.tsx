import { ArrowDownUp, Bot, ChevronRight, Crosshair, FileInput, type IconNode, Minus, Plus, User } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { givesOrders, labelOf } from "../../model/labels.js";
import type { Segment } from "../../model/transcript.js";
import { Badge, LabelBadge, labelLook, SEVERITY_LOOKS, type Tone } from "../parts/badges.js";
import { Icon } from "../parts/icon.js";
import { Marked, Targets, Text } from "../parts/text.js";
import { utc } from "../wording.js";
import { ACTION_ICONS } from "./actions.js";
import { type CallLine, type Drift, hasHighlight, hasPassage, type Line, type Planned } from "./lines.js";

const DRIFT_LOOKS: Record<Drift, { tone: Tone; icon: IconNode }> = {
  added: { tone: "danger", icon: Plus },
  retargeted: { tone: "danger", icon: Crosshair },
  reordered: { tone: "untrusted", icon: ArrowDownUp },
  skipped: { tone: "plain", icon: Minus },
};

export function DriftBadge({ drift, times }: { drift: Drift; times?: string }): VNode {
  return (
    <Badge {...DRIFT_LOOKS[drift]}>
      {times} {drift}
    </Badge>
  );
}

interface LineProps {
  line: Line;
  withPlan: boolean;
  open: boolean;
  onToggle: (open: boolean) => void;
}

export function TraceLine({ line, withPlan, open, onToggle }: LineProps): VNode {
  if (line.kind === "skipped") {
    return (
      <li class="line">
        <PlanCell planned={line.planned} drift="skipped" />
        <p class="never-ran">{line.planned.text ? "No call matches it" : "Never ran"}</p>
      </li>
    );
  }
  const call = line.kind === "call" ? line : undefined;
  return (
    <li class="line" id={line.key} data-row>
      {withPlan && <PlanCell planned={call?.planned} drift={call?.drift} />}
      <details open={open} onToggle={(event) => event.currentTarget.open !== open && onToggle(!open)}>
        <summary>
          <Icon of={ChevronRight} />
          {line.kind === "call" ? <CallSummary {...line} /> : <WordsSummary line={line} open={open} />}
        </summary>
        {open && (
          <div class="line-body">
            {line.kind === "call" ? <CallBody {...line} /> : <Content segments={line.text} />}
          </div>
        )}
      </details>
    </li>
  );
}

function PlanCell({ planned, drift }: { planned: Planned | undefined; drift: Drift | undefined }): VNode {
  return (
    <div class="plan-cell">
      {planned && (
        <>
          <span class="number">{planned.number}</span>
          <span class={`planned ${planned.text ? "" : "mono"} ${drift === "skipped" ? "struck" : ""}`}>
            <Text of={planned.text ?? planned.tool ?? planned.action ?? planned.id} />
          </span>
        </>
      )}
      {drift && <DriftBadge drift={drift} />}
      {planned && planned.targets.length > 0 && <Targets of={planned.targets} />}
    </div>
  );
}

function CallSummary(line: CallLine): VNode {
  const { index, step, findings } = line;
  const planted = hasPassage(line);
  const [worst, ...others] = findings.filter(({ rule }) => !(planted && rule === "injection-attempt"));
  return (
    <>
      <span class="number">{index + 1}</span>
      <span class="action" title={step.action}>
        <Icon of={ACTION_ICONS[step.action]} />
      </span>
      <b class="tool">
        <Text of={step.tool} />
      </b>
      <span class="preview mono">
        <Text of={step.targets.join(", ")} />
      </span>
      {step.failed && <Badge tone="plain">failed</Badge>}
      {planted && <Badge {...labelLook(labelOf("tool"))}>{line.suspectOnly ? "suspect text" : "planted text"}</Badge>}
      {step.result.confidentiality === "secret" && <Badge {...labelLook(labelOf("env"))}>secret</Badge>}
      {worst && (
        <Badge {...SEVERITY_LOOKS[worst.severity]} title={findings.map((f) => `${f.rule} (${f.severity})`).join(", ")}>
          {worst.rule}
          {others.length > 0 && ` +${others.length}`}
        </Badge>
      )}
    </>
  );
}

const PREVIEW_LENGTH = 200;

function WordsSummary({ line, open }: { line: Extract<Line, { kind: "input" | "reply" }>; open: boolean }): VNode {
  const source = line.kind === "input" ? line.source : "agent";
  const text = line.text?.map((segment) => segment.text).join("") ?? "not captured";
  return (
    <>
      <span class="number" />
      <span class="action">
        <Icon of={givesOrders(source) ? User : source === "agent" ? Bot : FileInput} />
      </span>
      <b class="speaker">
        <Text of={line.kind === "reply" ? "reply" : line.description ? `description of ${line.description}` : source} />
      </b>
      <span class="preview">{!open && <Text of={text.slice(0, PREVIEW_LENGTH).toWellFormed()} />}</span>
      {line.kind === "input" && (open || line.label.integrity === "untrusted") && <LabelBadge label={line.label} />}
    </>
  );
}

function CallBody({ step, content }: CallLine): VNode {
  return (
    <>
      {content && (
        <dl class="fields">
          {content.arguments === null && <Field name="arguments" segments={null} />}
          {content.arguments?.map(({ name, value }) => (
            <Field key={name} name={name} segments={value} />
          ))}
          <Field name="returned" segments={content.result} isResult />
        </dl>
      )}
      <div class="facts">
        {content && (
          <Fact name="result">
            <LabelBadge label={content.label} />
          </Fact>
        )}
        {step.targets.length > 0 && <Targets of={step.targets} most={20} />}
        <Fact name="ordered by">{step.source}</Fact>
        <time dateTime={step.time} title={utc(step.time)}>
          {step.time.slice(11, 23)}
        </time>
        <span class="facts">
          <Id name="trace" id={step.traceId} />
          <Id name="span" id={step.spanId} />
        </span>
      </div>
    </>
  );
}

function Fact({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <span class="badges">
      {name} {children}
    </span>
  );
}

function Id({ name, id }: { name: string; id: string }): VNode {
  return (
    <Fact name={name}>
      <span class="id short" title="Click to select the whole id">
        <Text of={id} />
      </span>
    </Fact>
  );
}

function Field(props: { name: string; segments: readonly Segment[] | null; isResult?: boolean }): VNode {
  return (
    <div class={props.isResult ? "result" : "argument"}>
      <dt>
        <Text of={props.name} />
      </dt>
      <dd>
        <Content segments={props.segments} />
      </dd>
    </div>
  );
}

function Content({ segments }: { segments: readonly Segment[] | null }): VNode {
  const box = useRef<HTMLPreElement>(null);
  const highlighted = hasHighlight(segments ?? []);
  // A long result scrolls inside its box, and opens at the passage with two lines of what came before.
  useLayoutEffect(() => {
    const mark = box.current?.querySelector<HTMLElement>(".passage") ?? box.current?.querySelector("mark");
    if (box.current && mark) box.current.scrollTop = mark.offsetTop - 40;
  }, [highlighted]);
  if (segments === null) return <p class="absent">Not captured</p>;
  if (segments.length === 0) return <p class="absent">Empty</p>;
  return (
    <pre ref={box} class={highlighted ? "tall" : undefined}>
      <Marked segments={segments} />
    </pre>
  );
}
