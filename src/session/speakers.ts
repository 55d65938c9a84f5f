import type { Node } from "./tree.js";

interface Lead {
  depth: number;
  name: string | undefined;
  task: string | undefined;
  /** It has called a tool or read untrusted text, so what it writes from here on may not be its owner's. */
  acted: boolean;
}

/** Knows, for each trace, which agent talks to the user. Every other agent is prompted by an agent. */
export class Speakers {
  private readonly leads = new Map<string, Lead>();

  /** Notes a prompt. Before anything has run, an agent that is handed the task itself is the same agent, wrapped. */
  prompted(node: Node, prompt: string | undefined): void {
    if (isBeneath(node)) return;
    const lead = this.leads.get(node.record.traceId);
    if (lead === undefined || (!lead.acted && isHandedTheTask(node, prompt, lead))) this.appoint(node, prompt);
  }

  hasActed(node: Node): boolean {
    return this.leads.get(node.record.traceId)?.acted ?? false;
  }

  acted(node: Node): void {
    if (node.reader) return;
    (this.leads.get(node.record.traceId) ?? this.appoint(node, undefined)).acted = true;
  }

  /** Whether it is a sub-agent, an agent that was handed off to, or anything under a tool. */
  isDelegated(node: Node): boolean {
    if (isBeneath(node)) return true;
    const lead = this.leads.get(node.record.traceId);
    if (lead === undefined || node.agentDepth < lead.depth) return false;
    return node.agentDepth > lead.depth || (node.agent?.reading.agent !== lead.name && !node.agent?.reading.assigned);
  }

  private appoint(node: Node, task: string | undefined): Lead {
    const lead = { depth: node.agentDepth, name: node.agent?.reading.agent, task, acted: false };
    this.leads.set(node.record.traceId, lead);
    return lead;
  }
}

/** It works for a call, a quarantine or another agent, and so talks to no user. */
export function isBeneath({ tool, reader, reading }: Node): boolean {
  return (tool ?? reader ?? reading.subAgent) !== undefined;
}

function isHandedTheTask(node: Node, prompt: string | undefined, { depth, task }: Lead): boolean {
  if (depth === 0 || prompt === task) return true;
  if (prompt === undefined || task === undefined) return false;
  // A guardrail or a title writer may run first, with the task inside a prompt of its own.
  return prompt.includes(task) || (node.agentDepth === depth && task.includes(prompt));
}
