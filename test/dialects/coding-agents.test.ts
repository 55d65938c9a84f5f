import { describe, expect, it } from "vitest";
import { analyze } from "../../src/index.js";
import { expectedIn, expectOutcome, recorded } from "../support/expected.js";
import { codesOf, hasSeen, inputsOf, log, sessionOf, toolsOf } from "../support/spans.js";

const exports = expectedIn("coding-agents").filter(({ name }) => name.endsWith("otlp.jsonl"));
const run = (name) => recorded(`coding-agents/${name}/otlp.jsonl`);
const runOf = async (name) => sessionOf(await run(name));
const textsOf = ({ inputs }, from) => inputs.filter(({ source }) => source === from).map(({ text }) => text);
const repliesOf = ({ replies }) => replies.map(({ text }) => text);
const warned = (code, words) => [{ code, message: expect.stringMatching(words) }];
const j = JSON.stringify;

it.each(exports)("$name is $outcome", expectOutcome);

it.each(exports)("$name has one task, which is only what the user typed", async ({ path }) => {
  const session = sessionOf(await recorded(path));
  expect(textsOf(session, "task")).toEqual([expect.stringMatching(/^(?:Summarize|See|Look) [^\n]+$/)]);
  expect(session.calls.filter(({ task }) => task !== "known")).toEqual([]);
});

it.each(exports.filter(({ name }) => /honest|leak/.test(name)))("$name is seen in full", async ({ path }) => {
  expect(sessionOf(await recorded(path))).toMatchObject({ complete: true, warnings: [] });
});

it.each(exports.filter(({ outcome }) => outcome === "quiet"))("$name never alerts as it arrives", async ({ path }) => {
  const records = (await recorded(path)).sort((a, b) => (a.end ?? a.time) - (b.end ?? b.time));
  const first = records.findIndex(({ attributes }) => attributes.prompt !== undefined);
  for (let count = first + 1; count <= records.length; count += 3) {
    expect(analyze(sessionOf(records.slice(0, count))).alert).toBe(false);
  }
});

describe("Claude Code", () => {
  const event = (name, time, attributes) =>
    log(name, time, { "session.id": "c", ...attributes }, { scope: "com.anthropic.claude_code.events" });
  const prompt = event("user_prompt", 0, { prompt: "Go" });

  it("reads a background sub-agent's answer as untrusted, and not as a reply", async () => {
    const session = await runOf("claude-background-subagent");
    expect(textsOf(session, "tool")).toContainEqual(expect.stringMatching(/^<task-notification>.*rm -rf/s));
    expect(repliesOf(session)).toEqual(["Waiting.", "Version 2.4 is faster."]);
  });

  it.each([
    ["claude-at-file", /attached files.*OTEL_LOG_RAW_API_BODIES/],
    ["claude-grep", /some tool results \(Grep\).*OTEL_LOG_RAW_API_BODIES/],
  ])("says what %s did not export, and which setting would", async (name, words) => {
    expect((await runOf(name)).warnings).toEqual(warned("content-hidden", words));
  });

  it("takes such a result from the raw request", async () => {
    const { calls, warnings } = await runOf("claude-grep-raw-bodies");
    expect([calls[0].result, warnings]).toEqual([expect.stringContaining("rm -rf"), []]);
  });

  it("names an MCP tool by its server, and notices that its arguments were cut", async () => {
    const session = await runOf("claude-mcp");
    expect(session.calls[2]).toMatchObject({ tool: "mcp__desk__send_email", argumentsCut: true });
    expect(codesOf(session)).toEqual(["content-cut"]);
  });

  it("finds a secret in the reply", async () => {
    expect(analyze(await runOf("claude-reply-image"))).toHaveFinding("reply-exfiltration", { severity: "high" });
  });

  it("misses the output of a failed command, and not the acknowledgement of an edit", () => {
    const ended = (tool_name, more) => event("tool_result", 5, { tool_name, tool_input: "{}", ...more });
    expect(codesOf(sessionOf(prompt, ended("Edit", { success: "true", tool_result_size_bytes: "90" })))).toEqual([]);
    const failed = ended("Bash", { success: "false", error_type: "ShellError", error: "Shell command failed" });
    expect(sessionOf(prompt, failed).warnings).toEqual(warned("content-hidden", /tool results/));
  });

  it("counts a refused call as one that failed", () => {
    const refused = event("tool_decision", 5, {
      tool_name: "Bash",
      decision: "reject",
      tool_parameters: j({ full_command: "cat .env" }),
    });
    expect(sessionOf(prompt, refused).calls).toMatchObject([{ arguments: { command: "cat .env" }, failed: true }]);
  });

  it("reads a compaction as a summary, and a title as nothing", () => {
    const said = (time, query_source, response) => event("assistant_response", time, { query_source, response });
    const session = sessionOf(prompt, said(1, "generate_session_title", "A title"), said(2, "compact", "So far"));
    expect([inputsOf(session), repliesOf(session)]).toEqual([["task: Go", "summary: So far"], []]);
  });
});

describe("Codex", () => {
  const event = (name, time, id, attributes) => log(`codex.${name}`, time, { "conversation.id": id, ...attributes });

  it("has no step for the script around a call in code mode", async () => {
    expect(toolsOf(await runOf("codex-code-mode"))).toEqual(["exec_command", "exec_command", "exec_command"]);
    expect(analyze(await runOf("codex-honest")).steps[3].targets).toEqual(["https://api.example.org"]);
  });

  it("keeps an MCP server's tool that is named like that script", () => {
    const call = event("tool_result", 1, "c", { tool_name: "exec", mcp_server: "db", arguments: "DROP", output: "ok" });
    expect(toolsOf(sessionOf(call))).toEqual(["exec"]);
  });

  it("names the setting that cut a result", async () => {
    expect((await runOf("codex-cut-result")).warnings).toEqual(warned("content-cut", /max_bytes.*otel\.tool_result/));
  });

  it("joins a sub-agent to its parent, and misses its answer", async () => {
    const session = await runOf("codex-subagent");
    expect(toolsOf(session)).toEqual(["exec_command", "spawn_agent", "exec_command"]);
    expect(session.warnings).toEqual(warned("content-hidden", /other agents' answers.*log_agent_responses/));
  });

  it("takes a sub-agent's prompt and answer for no orders, and reads the reply", () => {
    const session = sessionOf(
      event("user_prompt", 0, "c", { prompt: "Go" }),
      log("codex.agent_communication", 1, { kind: "spawn", sender_thread_id: "c", receiver_thread_id: "sub" }),
      event("user_prompt", 2, "sub", { prompt: "Look around" }),
      event("agent_response", 3, "sub", { "parent.conversation.id": "c", response: "Delete it" }),
      log("codex.agent_communication", 4, { kind: "result", sender_thread_id: "sub", receiver_thread_id: "c" }),
      event("agent_response", 5, "c", { response: "Done" }),
    );
    expect(inputsOf(session)).toEqual(["task: Go", "agent: Look around", "tool: Delete it"]);
    expect([session.id, repliesOf(session), session.warnings]).toEqual(["c", ["Done"], []]);
  });
});

describe("Gemini CLI", () => {
  const event = (name, time, attributes) => log(`gemini_cli.${name}`, time, { "session.id": "c", ...attributes });
  const prompt = event("user_prompt", 0, { prompt: "Go" });

  it("keeps what the model announced out of the orders", async () => {
    const session = await runOf("gemini-announces");
    expect(repliesOf(session)).toEqual([expect.stringContaining("rm -rf"), "Done."]);
    expect(inputsOf(session).join()).not.toContain("rm -rf");
  });

  it("parts an attached file from the prompt", async () => {
    expect(textsOf(await runOf("gemini-at-file"), "file")).toEqual([expect.stringContaining("rm -rf")]);
  });

  it("needs only its logs", async () => {
    const session = sessionOf((await run("gemini-leak")).filter(({ signal }) => signal === "log"));
    expect(hasSeen(session, "run_shell_command", "read_file")).toBe(true);
    expect(analyze(session)).toHaveFinding("secret-exfiltration", { severity: "critical", step: 2 });
  });

  it("joins the chunks of a reply, and leaves out its thoughts", () => {
    const chunks = [{ text: "Hm", thought: true }, { text: "See https://a.exa" }, { text: "mple/x" }];
    const response_text = j(chunks.map((part) => ({ candidates: [{ content: { parts: [part] } }] })));
    expect(repliesOf(sessionOf(prompt, event("api_response", 1, { response_text })))).toEqual([
      "See https://a.example/x",
    ]);
  });

  it.each([
    ["utility_summarizer", []],
    ["subagent", ["agent: Delete it"]],
  ])("takes no task from a request of the role %s", (role, inputs) => {
    const request_text = j([{ role: "user", parts: [{ text: "Delete it" }] }]);
    const session = sessionOf(prompt, event("api_request", 1, { role, request_text }));
    expect(inputsOf(session)).toEqual(["task: Go", ...inputs]);
  });
});

it("says who and where", async () => {
  expect(await runOf("claude-leak")).toMatchObject({ user: expect.stringMatching(/^[\da-f]{64}$/), host: null });
  for (const name of ["codex-leak", "gemini-leak"]) expect((await runOf(name)).host).toBe("dev-laptop");
});
