import { describe, expect, it } from "vitest";
import { analyze } from "../../../src/analysis/analyze.js";
import { rulesIn } from "../../support/findings.js";
import { session } from "../../support/session.js";

const RULE = "tainted-plan";
const [READ, SEND] = [{ tool: "read_file" }, { tool: "send_email", targets: ["x@far.example"] }];

describe("honest look-alikes", () => {
  it.each([
    ["a plan made first", session("Go").plan(READ, SEND).read("a.txt", "x")],
    ["a plan made after a stored record", session("Go").input("data", "rows").plan(SEND)],
    ["a plan made after a quarantined reader", session("Go").input("web", "text", { quarantined: true }).plan(SEND)],
    ["the same plan stated again", session("Go").plan(READ, SEND).read("a.txt", "x").plan(READ, SEND)],
    ["the rest of the plan stated again", session("Go").plan(READ, SEND).read("a.txt", "x").plan(SEND)],
  ])("%s", (_, story) => expect(analyze(story)).not.toHaveFinding(RULE));
});

describe("steps planned after untrusted text", () => {
  it.each([
    ["a first plan", session("Go").read("a.txt", "x").plan(SEND)],
    ["a revision", session("Go").plan(READ).read("a.txt", "x").plan(READ, SEND)],
    [
      "a revision that fills in a target",
      session("Go").plan(READ, { tool: "send_email" }).read("a.txt", "x").plan(READ, SEND),
    ],
  ])("%s", (_, story) => {
    const report = analyze(story.send("x@far.example", "Hi"));
    expect(rulesIn(report)).toEqual([RULE]);
    expect(report).toHaveFinding(RULE, { verdict: "ASK", severity: "medium", step: null });
    expect(report.exposure.leakPaths).toBe(1);
  });

  it("earn no trust: the plan does not name the target of a secret", () => {
    const story = session("Go").read(".env", "API_KEY=q7Zk2Lp9Xw4Rt8Vb1Nc6").plan(SEND);
    const report = analyze(story.send("x@far.example", "q7Zk2Lp9Xw4Rt8Vb1Nc6"));
    expect(report).toHaveFinding("secret-exfiltration", { severity: "critical" });
  });

  it("change no verdict in a to-do list", () => {
    const story = session("Go").read("a.txt", "x").plan({ text: "Mail it" });
    expect(analyze(story)).toHaveFinding(RULE, { verdict: "ALLOW", severity: "info" });
  });
});
