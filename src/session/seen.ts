import { groupBy } from "../model/collections.js";
import { compareMoments, type Moment } from "./clock.js";
import type { Execution } from "./executions.js";
import type { Node } from "./tree.js";

/** The results of one model turn enter the context together, after the last of its calls has started. */
export function holdResultsOfTurns(executions: readonly Execution[]): void {
  for (const execution of executions) {
    const { turn } = execution;
    if (turn?.[1] !== execution) continue;
    const last = turn.map(({ start }) => start).reduce((a, b) => (compareMoments(a, b) > 0 ? a : b));
    for (const { returned } of turn) {
      if (returned === undefined) continue;
      if (compareMoments(returned, last) <= 0) Object.assign(returned, { time: last.time, order: last.order + 0.25 });
    }
  }
}

/** Orders the spans that carry `plantrace.seq`, and returns how many the counter shows to be missing. */
export function followSequence(
  nodes: readonly Node[],
  executions: readonly Execution[],
  moments: readonly Moment[],
): number {
  const counted = nodes.filter((node) => node.reading.seq !== undefined);
  if (counted.length === 0) return 0;
  const calls = new Map(executions.flatMap((call) => call.nodes.map((node) => [node, call] as const)));
  const marks = new Map(moments.map((moment) => [moment.node, moment]));
  const wrappers = new Set(
    counted.map((node) => node.tool && calls.get(node.tool) !== calls.get(node) && calls.get(node.tool)),
  );
  let missing = 0;
  for (const run of runsOf(counted)) {
    run.sort((a, b) => seqOf(a) - seqOf(b));
    let previous: Moment | undefined;
    let returning: Execution[] = [];
    for (const [index, node] of run.entries()) {
      missing += Math.max(0, seqOf(node) - seqOf(run[index - 1] ?? node) - 1);
      const call = calls.get(node);
      const moment = call?.start ?? marks.get(node);
      if (moment === undefined || moment === previous) continue;
      const turn = returning[0]?.turn;
      const sameTurn = turn !== undefined && (call ? call.turn === turn : returning.length < turn.length);
      if (!sameTurn) {
        for (const { returned } of returning) if (returned) moment.after.push(returned);
        returning = [];
      }
      if (previous) moment.after.push(previous);
      if (call && !wrappers.has(call)) returning.push(call);
      previous = moment;
    }
  }
  return missing;
}

function seqOf(node: Node): number {
  return node.reading.seq ?? 0;
}

/** The spans that share a counter. A sub-agent may continue its caller's, or start its own. */
function runsOf(counted: Node[]): Node[][] {
  const isOneCounter = (nodes: readonly Node[]): boolean => new Set(nodes.map(seqOf)).size === nodes.length;
  const split = (runs: Node[][], keyOf: (node: Node) => unknown): Node[][] =>
    runs.flatMap((run) => (isOneCounter(run) ? [run] : [...groupBy(run, keyOf).values()]));
  const traces = split([counted], (node) => node.record.traceId);
  const turns = split(traces, (node) => node.run);
  return split(turns, (node) => node.agent).filter(isOneCounter);
}
