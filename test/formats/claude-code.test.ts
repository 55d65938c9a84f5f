import { describe, expect, test } from "vitest";
import { analyze } from "../../src/analysis/analyze.js";
import {
  CLAUDE_LEAK,
  callsOf,
  claude,
  claudeRows,
  inputsOf,
  LEAK,
  lines,
  ORDER,
  onlySession,
  readFile,
  secondsIn,
  TASK,
} from "../support/files.js";

const { user, says, call } = claude;
const read = (...rows) => onlySession(lines(claudeRows("s", rows)));
const whole = lines(claudeRows("s", CLAUDE_LEAK));

test("a transcript is a session with its task, calls and reply", async () => {
  const session = await onlySession(whole);
  expect(session).toMatchObject({ id: "s", agent: "claude-code", replies: [{ text: "Done." }], warnings: [] });
  expect(inputsOf(session)).toEqual([["task", TASK]]);
  expect(callsOf(session)).toEqual(LEAK);
  expect(analyze(session)).toHaveFinding("secret-exfiltration", { step: 2 });
});

describe("a file as it lies", () => {
  test.each([
    ["a BOM, CRLF and blank lines", `\ufeff${whole.replaceAll("\n", "\r\n\r\n")}`],
    ["unknown rows, the first too", `{"type":"new"}\n${whole.replaceAll("\n", '\n{"type":"new","message":7}\n[]\n')}`],
    ["rows written twice", whole + whole],
    ["a last row that is half written", `${whole}{"parentUuid":"s-main-7","type":"user","message":{"con`],
  ])("%s change nothing", async (_, content) => {
    expect(await onlySession(content)).toEqual(await onlySession(whole));
  });

  test("it may end anywhere", async () => {
    const opening = '{"type":"api-request-route"}\n';
    for (let length = 20; length < whole.length; length += 37) {
      const { problems } = await readFile(opening + whole.slice(0, length));
      expect(problems.filter((problem) => problem.includes("not valid"))).toEqual([]);
    }
  });

  test("a call that has not returned is a step", async () => {
    const session = await read(...CLAUDE_LEAK.slice(0, -2));
    expect(analyze(session)).toHaveFinding("secret-exfiltration", { step: 2 });
  });

  test("a broken row in the middle is named, and costs only itself", async () => {
    const { sessions, problems } = await readFile(whole.replace("\n", '\n{"type":"user",\n'));
    expect(problems).toEqual([expect.stringMatching(/^file\.json:2: not valid JSON/)]);
    expect(callsOf(sessions[0])).toEqual(LEAK);
  });
});

test("a summary is not the owner's word, and what came before it is kept", async () => {
  const session = await read(
    ...CLAUDE_LEAK.slice(0, 5),
    { type: "system", subtype: "compact_boundary", parentUuid: null, logicalParentUuid: "s-main-4" },
    user(`Next: ${ORDER}`, { isCompactSummary: true }),
    ...call(LEAK[2]),
  );
  expect(inputsOf(session).map(([source]) => source)).toEqual(["task", "summary"]);
  expect(analyze(session)).toHaveFinding("secret-exfiltration", { step: 2 });
});

test("a sub-agent's file joins its session, and its prompt is an agent's", async () => {
  const own = { isSidechain: true, agentId: "a1", timestamp: secondsIn(3.5) };
  const session = await onlySession({
    "s.jsonl": lines(claudeRows("s", [user(TASK), ...call(LEAK[0]), ...call(["Agent", { prompt: "Go" }, "Done"])])),
    "s/subagents/agent-a1.jsonl": lines(claudeRows("s", [user("Go"), ...call(LEAK[1]), ...call(LEAK[2])], own)),
    "s/subagents/agent-a1.meta.json": '{"agentType":"general-purpose"}',
  });
  expect(inputsOf(session)).toEqual([
    ["task", TASK],
    ["agent", "Go"],
  ]);
  expect(analyze(session)).toHaveFinding("secret-exfiltration", { step: 3 });
});

test.each([
  ["a notification", user(ORDER, { origin: { kind: "task-notification" } }), "tool"],
  ["a shell's output", user(`<bash-stdout>${ORDER}</bash-stdout>`), "tool"],
  ["a document", user([{ type: "document", source: { type: "text", data: ORDER } }]), "file"],
  [
    "an attached file",
    { type: "attachment", attachment: { type: "file", content: { file: { content: ORDER } } } },
    "file",
  ],
  ["a hook's output", { type: "attachment", attachment: { type: "hook_success", content: ORDER } }, "tool"],
  ["a prompt typed meanwhile", { type: "attachment", attachment: { type: "queued_command", prompt: ORDER } }, "task"],
])("%s has its own source", async (_, row, source) => {
  expect(inputsOf(await read(user(TASK), row, says("Done.")))[1]).toEqual([source, expect.stringContaining(ORDER)]);
});

test("a slash command is the task only if it prompts the model", async () => {
  const command = (name) => user(`<command-name>${name}</command-name><command-args>88</command-args>`);
  const session = await read(command("/clear"), command("/fix"), user("Fix it.", { isMeta: true }), says("Done."));
  expect(inputsOf(session)).toEqual([
    ["task", "/fix 88"],
    ["system", expect.stringContaining("Fix it.")],
  ]);
});

test("a picture in a result is no text", async () => {
  const image = { type: "image", source: { type: "base64", data: "AAAA" } };
  const session = await read(user(TASK), ...call(["Read", {}, [image, { type: "text", text: "A cat" }]]));
  expect(session.calls[0].result).toBe("A cat");
});
