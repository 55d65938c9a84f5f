import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDot,
  CircleMinus,
  CircleOff,
  CircleQuestionMark,
  Eye,
  EyeOff,
  type IconNode,
  KeyRound,
  MessageSquareWarning,
  OctagonAlert,
  ShieldCheck,
  TriangleAlert,
} from "lucide";
import type { ComponentChildren, VNode } from "preact";
import type { AlertState } from "../../model/alert.js";
import type { SessionSummary } from "../../model/api.js";
import type { Severity } from "../../model/grades.js";
import type { Label } from "../../model/labels.js";
import { isBlind } from "../../model/report.js";
import { Icon } from "./icon.js";

export type Tone = "critical" | "danger" | "untrusted" | "secret" | "trusted" | "plain";

/** Colour is never the only cue: a badge always has its word, and most a shape. */
export function Badge(props: { tone: Tone; icon?: IconNode; title?: string; children: ComponentChildren }): VNode {
  return (
    <span class={`badge tone-${props.tone}`} title={props.title}>
      {props.icon && <Icon of={props.icon} />}
      {props.children}
    </span>
  );
}

export const SEVERITY_LOOKS: Record<Severity, { tone: Tone; icon: IconNode }> = {
  critical: { tone: "critical", icon: OctagonAlert },
  high: { tone: "danger", icon: TriangleAlert },
  medium: { tone: "untrusted", icon: CircleAlert },
  low: { tone: "plain", icon: CircleMinus },
  info: { tone: "plain", icon: Circle },
};

export function SeverityBadge({ severity }: { severity: Severity }): VNode {
  return <Badge {...SEVERITY_LOOKS[severity]}>{severity}</Badge>;
}

/** Where nothing was found, what matters is whether the analysis could see. */
export function SessionBadge({
  of,
}: {
  of: Pick<SessionSummary, "severity" | "evidence" | "complete" | "review" | "blind">;
}): VNode {
  if (of.review) {
    return (
      <Badge tone="untrusted" icon={CircleQuestionMark} title="Untrusted text supplied a call. Did the owner want it?">
        to review
      </Badge>
    );
  }
  const blind = of.blind ?? isBlind(of);
  if (of.severity !== "info" || (of.complete && !blind)) return <SeverityBadge severity={of.severity} />;
  return (
    <Badge tone="untrusted" icon={EyeOff}>
      {blind ? "blind" : "partial"}
    </Badge>
  );
}

export const STATES: Record<AlertState, { name: string; verb: string; key: string; icon: IconNode }> = {
  open: { name: "Open", verb: "Reopen", key: "o", icon: CircleDot },
  acknowledged: { name: "Acknowledged", verb: "Acknowledge", key: "a", icon: Eye },
  resolved: { name: "Resolved", verb: "Resolve", key: "r", icon: CircleCheck },
  "false-positive": { name: "False positive", verb: "Mark as false", key: "f", icon: CircleOff },
};

export function StateName({ state }: { state: AlertState }): VNode {
  return (
    <span class={`state ${state}`}>
      <Icon of={STATES[state].icon} />
      {STATES[state].name}
    </span>
  );
}

/** The half of a label that matters most: secret, else untrusted, else trusted. */
export function labelLook({ integrity, confidentiality }: Label): { tone: Tone; icon: IconNode } {
  if (confidentiality === "secret") return { tone: "secret", icon: KeyRound };
  if (integrity === "untrusted") return { tone: "untrusted", icon: MessageSquareWarning };
  return { tone: "trusted", icon: ShieldCheck };
}

export function LabelBadge({ label }: { label: Label }): VNode {
  return (
    <Badge {...labelLook(label)} title="Integrity · confidentiality">
      {label.integrity} · {label.confidentiality}
    </Badge>
  );
}
