import type { Source } from "../model/labels.js";
import type { Execution } from "./executions.js";
import { stringsIn } from "./same-call.js";
import type { Node } from "./tree.js";

/** How much of a text tells it from others, when it is cut or quoted. */
export const OPENING = 48;
const SHORTEST = 16;

/** Notices a prompt that is not the user's: one that a result was pasted into, or that a running call wrote. */
export class Quotations {
  private untrusted = new Openings();
  private readonly written = new Openings();
  /** Most sessions have no prompt after their first call, so texts are indexed only when one comes. */
  private unindexed: { readonly text: string | undefined; readonly node: Node }[] = [];
  private readonly calls: Execution[] = [];
  private readonly pasted = new Map<string, boolean>();

  read(text: string | undefined, node: Node): void {
    this.unindexed.push({ text, node });
  }

  called(execution: Execution): void {
    this.calls.push(execution);
    this.read(execution.result.text, execution.start.node);
  }

  /** From here on, the user has seen the reply and may quote it. */
  endTurn(): void {
    this.untrusted = new Openings();
    this.unindexed = [];
  }

  /** Whether a result was pasted into a prompt. The answer is kept for the later histories that repeat it. */
  isPasted(prompt: string, node: Node): boolean {
    const pasted = this.pasted.get(prompt) ?? this.sourceOf(prompt, node) === "tool";
    this.pasted.set(prompt, pasted);
    return pasted;
  }

  sourceOf(prompt: string | undefined, node: Node): Source | undefined {
    if (prompt === undefined) return undefined;
    for (const read of this.unindexed.splice(0)) this.untrusted.add(read.text, read.node);
    const opensTurn = (from: Node): boolean => node.run === node && from.record.traceId !== node.record.traceId;
    if (this.untrusted.occurIn(prompt, (from) => !opensTurn(from))) return "tool";
    // A sub-agent in another process has a trace of its own when no context was passed to it.
    for (const { start, arguments: args } of this.calls.splice(0)) {
      if (start.node.end >= node.start) for (const text of stringsIn(args.value)) this.written.add(text, start.node);
    }
    return this.written.occurIn(prompt, (from) => from.end >= node.end && from.run !== node.run) ? "agent" : undefined;
  }
}

/** The openings of texts, as they stand and as JSON would escape them, each with the span that had it last. */
class Openings {
  private readonly nodes = new Map<string, Node>();
  /** For their first characters, how long they are. */
  private readonly lengths = new Map<string, Set<number>>();

  add(text: string | undefined, node: Node): void {
    const plain = text?.slice(0, OPENING).trim() ?? "";
    if (plain.length < SHORTEST) return;
    for (const opening of [plain, JSON.stringify(plain).slice(1, -1)]) {
      if (node.end >= (this.nodes.get(opening) ?? node).end) this.nodes.set(opening, node);
      const head = opening.slice(0, SHORTEST);
      this.lengths.set(head, (this.lengths.get(head) ?? new Set<number>()).add(opening.length));
    }
  }

  occurIn(prompt: string, counts: (from: Node) => boolean): boolean {
    // A search for each costs less than a look-up at each place in the prompt, until there are many.
    if (this.nodes.size <= 64)
      return [...this.nodes].some(([opening, from]) => counts(from) && prompt.includes(opening));
    for (let at = 0; at + SHORTEST <= prompt.length; at++) {
      for (const length of this.lengths.get(prompt.slice(at, at + SHORTEST)) ?? []) {
        const from = this.nodes.get(prompt.slice(at, at + length));
        if (from && counts(from)) return true;
      }
    }
    return false;
  }
}
