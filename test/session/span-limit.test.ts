import { expect, it, vi } from "vitest";
import { isAgentRecord } from "../../src/dialects/read.js";
import { analyze, isBlind } from "../../src/index.js";
import { agent, chat, codesOf, sessionOf, span, tool, toolsOf, user } from "../support/spans.js";

vi.mock("../../src/model/limits.js", async (original) => ({ ...(await original()), MAX_SESSION_SPANS: 10 }));

const root = agent(null, [0, 1000], { id: "c", task: "Go" });
const query = (parent) => span(parent, [1, 900], { "db.system.name": "postgresql" });

it("does not count spans that are not the agent's, and keeps those that stand above a call", () => {
  const padding = Array.from({ length: 30 }, () => query(root));
  const outer = query(root);
  const inner = query(outer);
  const session = sessionOf(root, padding, outer, inner, tool(inner, [500, 501], "send", {}, "ok"));
  expect([toolsOf(session), session.complete, codesOf(session)]).toEqual([["send"], true, []]);
});

it("drops the latest of the agent's own spans, and says so", () => {
  const calls = Array.from({ length: 12 }, (_, n) => tool(root, [10 * n, 10 * n + 5], `t${n}`, {}, "ok"));
  const session = sessionOf(root, calls);
  expect([toolsOf(session).at(-1), session.complete]).toEqual(["t8", false]);
  expect(session.warnings).toEqual([{ code: "span-limit", message: expect.stringContaining("last 3") }]);
  expect(isBlind(analyze(session))).toBe(true);
});

it("still reports a trace with no id whose only call is past the limit", () => {
  const outer = span(null, [0, 1000]);
  const padding = Array.from({ length: 10 }, (_, n) => chat(outer, [n, n + 1], [user("Go")]));
  expect(codesOf(sessionOf(outer, padding, tool(outer, [500, 501], "send")))).toEqual(["span-limit"]);
});

it("tells the agent's records from others", () => {
  expect([root, tool(root, [1, 2], "read", {}, "ok"), query(root)].map(isAgentRecord)).toEqual([true, true, false]);
});
