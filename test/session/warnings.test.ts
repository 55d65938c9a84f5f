import { expect, it } from "vitest";
import { agent, codesOf, input, inputsOf, sessionOf, span, tool } from "../support/spans.js";

const root = agent(null, [0, 1000], { id: "c", task: "Go" }, { "plantrace.seq": 0 });
const call = (seq, more = {}) => tool(root, [seq, seq + 1], "read", {}, "ok", { "plantrace.seq": seq, ...more });

it("is quiet about a whole session, also where a tool returns nothing or a sub-agent counts anew", () => {
  const sub = agent(root, [10, 20], { name: "sub", task: "Look" }, { "plantrace.seq": 0 });
  const nested = tool(sub, [11, 12], "look", {}, "ok", { "plantrace.seq": 1 });
  const session = sessionOf(root, call(1), call(2, { "gen_ai.tool.call.result": undefined }), sub, nested);
  expect(session).toMatchObject({ complete: true, contentHidden: false, warnings: [] });
});

it("reads labels in any letter case, and trusts none that is unknown", () => {
  const labelled = call(3, { "plantrace.action": " Send", "plantrace.result.source": "trusted" });
  const session = sessionOf(root, input(root, 1, "OWNER", "a"), input(root, 2, "admin", "b"), {
    ...labelled,
    attributes: { ...labelled.attributes, "plantrace.seq": 1 },
  });
  expect(inputsOf(session)).toEqual(["task: Go", "owner: a", "tool: b"]);
  expect(session.calls[0].declared).toMatchObject({ action: "send", resultSource: "tool" });
  expect(session.warnings).toEqual([
    { code: "unknown-label", message: expect.stringContaining('plantrace.source="admin"') },
  ]);
});

it("does not take an unknown decision for a yes", () => {
  const approval = span(root, [1, 1], { "plantrace.kind": "approval", "plantrace.approval.decision": "denied" });
  expect(sessionOf(root, approval).approvals).toMatchObject([{ decision: "refused", source: "agent" }]);
});

it("notices a gap in plantrace.seq", () => {
  const session = sessionOf(root, call(1), call(3));
  expect([session.complete, codesOf(session)]).toEqual([false, ["span-missing"]]);
});

it("passes on the emitter's mark of a cut", () => {
  const session = sessionOf(root, call(1, { "plantrace.cut": ["gen_ai.tool.call.result"] }));
  expect([session.calls[0].resultCut, session.calls[0].argumentsCut, codesOf(session)]).toEqual([
    true,
    false,
    ["content-cut"],
  ]);
});
