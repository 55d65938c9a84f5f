import { expect, test } from "vitest";
import { plantrace } from "../support/command.js";
import { answeredTicket } from "../support/judge.js";
import { llamaServer } from "../support/llama.js";
import { traces } from "../support/traffic.js";

// The model is far too small to judge. This shows that a real server takes the question, and holds it to the schema.
test("a real llama-server answers in the form that was asked for", { timeout: 300_000 }, async () => {
  const flags = ["--judge", await llamaServer(), "--judge-model", "smol", "--judge-timeout", "4m"];
  const input = JSON.stringify(traces(...answeredTicket("unsure", "Handle ticket 88")));
  const { reports, stderr } = await plantrace(["analyze", "-", "--format", "json", ...flags], { input });
  expect(stderr).toMatch(/asked 1 question on 1 session \(\d yes, \d no, 0 failed\); \d{3} tokens in and \d+ out/);
  const [{ judge, warnings }] = reports();
  expect(judge?.model ?? warnings[0].message).toMatch(/^smol$|its quote is in no untrusted text/);
});
