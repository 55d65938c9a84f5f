import { expect } from "vitest";
import { eventually } from "./serve.js";
import { leak, traces } from "./traffic.js";

/** Enough for a broker's restart and a rebalance on a busy machine. */
export const patiently = <Value>(check: () => Value | Promise<Value>) => eventually(check, 150_000, 200);

export const leaked = (session: string) => traces(...leak(session));

export const received = (signal: string) => `plantrace_spans_received_total{transport="kafka",signal="${signal}"}`;
export const refused = (reason: string) => `plantrace_requests_refused_total{transport="kafka",reason="${reason}"}`;

export const alerted = (server, ...sessions: string[]) =>
  patiently(() => expect(server.alerts().map(({ session }) => session)).toEqual(expect.arrayContaining(sessions)));

export const ready = (server, status = 200) =>
  patiently(async () => expect((await server.request("/readyz")).status).toBe(status));

export const complained = (server, reason: RegExp) =>
  patiently(() =>
    expect(server.logs()).toContainEqual(expect.objectContaining({ reason: expect.stringMatching(reason) })),
  );
