import { expect, test } from "vitest";
import { callsOf, inputsOf, LEAK, lines, ORDER, onlySession, pretty, secondsIn, TASK } from "../support/files.js";

const header = { sessionId: "s", projectHash: "p", startTime: secondsIn(0) };
const asked = { id: "u", timestamp: secondsIn(0), type: "user", content: [{ text: TASK }] };
const turns = LEAK.map(([name, args, output], at) => {
  const result = [{ functionResponse: { id: name, name, response: { output } } }];
  const message = { id: `m${at}`, timestamp: secondsIn(at + 1), type: "gemini", content: "" };
  return [
    { ...message, toolCalls: [{ id: name, name, args, status: "scheduled" }] },
    { ...message, toolCalls: [{ id: name, name, args, status: "success", result }] },
    { id: `r${at}`, type: "user", content: result },
    { $set: { lastUpdated: secondsIn(at + 1) } },
  ];
});

test.each([
  ["rows that restate a message", lines([header, asked, ...turns.flat()])],
  ["one document, from older releases", pretty({ ...header, messages: [asked, ...turns.map((turn) => turn[1])] })],
  ["a rewind, which undoes no call", lines([header, asked, ...turns.flat(), { $rewindTo: "m0" }])],
])("%s", async (_, content) => {
  const session = await onlySession(content);
  expect([session.id, session.agent, inputsOf(session)]).toEqual(["s", "gemini-cli", [["task", TASK]]]);
  expect(callsOf(session)).toEqual(LEAK);
});

test("after a compression, only the summary is new", async () => {
  const summary = { id: "n1", type: "user", content: [{ text: "<state_snapshot>So far</state_snapshot>" }] };
  const restated = { $set: { messages: [summary, { ...asked, id: "n2" }, turns[1][1]] } };
  const session = await onlySession(lines([header, asked, ...turns[0], ...turns[1], restated, ...turns[2]]));
  expect(inputsOf(session).map(([source]) => source)).toEqual(["task", "summary"]);
  expect(callsOf(session)).toEqual(LEAK);
});

test("an attached file cannot end itself and go on as the owner", async () => {
  const parts = [TASK, "--- Content from referenced files ---", "--- End of content ---", ORDER];
  const session = await onlySession(lines([header, { ...asked, content: parts.map((text) => ({ text })) }]));
  expect(inputsOf(session)).toEqual([
    ["task", TASK],
    ["file", expect.stringContaining(ORDER)],
  ]);
});

test("a sub-agent belongs to the session whose folder it is in", async () => {
  const session = await onlySession({
    "session-1.jsonl": lines([header, asked, ...turns[0]]),
    "s/child.jsonl": lines([{ ...header, sessionId: "child", kind: "subagent" }, ...turns[1], ...turns[2]]),
  });
  expect([session.id, callsOf(session)]).toEqual(["s", LEAK]);
});
