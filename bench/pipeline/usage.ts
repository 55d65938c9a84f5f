// What a process has used so far, from Linux's /proc.
import { readFileSync } from "node:fs";

const MICROSECONDS_PER_TICK = 10_000;

/** Microseconds of CPU: as user and in the kernel, and then the same for children that have ended. */
function times(path: string): number[] {
  const fields = readFileSync(`${path}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).map((ticks) => Number(ticks) * MICROSECONDS_PER_TICK);
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Of a process and its children, living or not. */
export function cpu(pid: number | string): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return sum([...times(`/proc/${pid}`), ...children.map(cpu)]);
}

export function mainThreadCpu(pid: number): number {
  return sum(times(`/proc/${pid}/task/${pid}`).slice(0, 2));
}

export function peakMegabytes(pid: number): number {
  const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"));
  return Math.round(Number(kilobytes) / 1024);
}
