import { describe, expect, it } from "vitest";
import { codesOf, hasSeen, inputsOf, log, sessionOf, span, user } from "../support/spans.js";

// For shapes that no capture has: each record is built from the fields that its makers document.
const ID = "call_9fK2xQ7pLm";
const ARGS = '{"path":".env"}';
const j = JSON.stringify;
const event = (name, attributes) => ({ name, time: 0, attributes });
const claude = { scope: "com.anthropic.claude_code.events" };

function pydantic(names) {
  const history = [
    user("Go"),
    { role: "assistant", parts: [{ type: "tool_call", id: ID, name: "read", arguments: ARGS }] },
    { role: "user", parts: [{ type: "tool_call_response", id: ID, result: "A=1" }] },
  ];
  const root = span(
    null,
    [0, 9],
    { agent_name: "helper", "pydantic_ai.all_messages": j(history) },
    { name: "agent run" },
  );
  return [root, span(root, [1, 2], { "gen_ai.tool.name": "read", "gen_ai.tool.call.id": ID, ...names })];
}

const model = (attributes, more = {}) => [span(null, [0, 1], attributes, more)];
const request = (body) => model({ "openinference.span.kind": "LLM", "input.value": j(body) });
const openAiCall = { id: ID, type: "function", function: { name: "read", arguments: ARGS } };
const anthropicCall = [{ type: "tool_use", id: ID, name: "read", input: { path: ".env" } }];
const anthropicResult = [{ type: "tool_result", tool_use_id: ID, content: "A=1" }];

it.each([
  ["Pydantic AI, format 2", pydantic({ tool_arguments: ARGS, tool_response: "A=1" })],
  ["Pydantic AI, with results only in its messages", pydantic({})],
  [
    "Codex",
    [
      log("codex.user_prompt", 0, { "conversation.id": "c", prompt: "Go" }),
      log("codex.tool_result", 5, {
        "conversation.id": "c",
        tool_name: "read",
        call_id: ID,
        arguments: ARGS,
        output: "A=1",
        success: "true",
      }),
    ],
  ],
  [
    "Gemini CLI",
    [
      log("gemini_cli.user_prompt", 0, { "session.id": "c", prompt: "Go" }),
      log("gemini_cli.tool_call", 5, {
        "session.id": "c",
        function_name: "read",
        function_args: ARGS,
        success: true,
        duration_ms: 3,
      }),
      span(null, [2, 5], {
        "gen_ai.operation.name": "tool_call",
        "gen_ai.conversation.id": "c",
        "gen_ai.tool.call_id": ID,
        "gen_ai.input.messages": j({ callId: ID, name: "read", args: { path: ".env" } }),
        "gen_ai.output.messages": "A=1",
      }),
    ],
  ],
  [
    "older OpenLLMetry, with Anthropic's blocks",
    model({
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": "Go",
      "gen_ai.prompt.1.role": "assistant",
      "gen_ai.prompt.1.content": j(anthropicCall),
      "gen_ai.prompt.2.role": "user",
      "gen_ai.prompt.2.content": j(anthropicResult),
    }),
  ],
  [
    "older OpenLLMetry, with numbered calls",
    model({
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": "Go",
      "gen_ai.prompt.1.role": "assistant",
      "gen_ai.prompt.1.tool_calls.0.id": ID,
      "gen_ai.prompt.1.tool_calls.0.name": "read",
      "gen_ai.prompt.1.tool_calls.0.arguments": ARGS,
      "gen_ai.prompt.2.role": "tool",
      "gen_ai.prompt.2.tool_call_id": ID,
      "gen_ai.prompt.2.content": "A=1",
    }),
  ],
  [
    "GenAI span events",
    model(
      { "gen_ai.request.model": "m" },
      {
        events: [
          event("gen_ai.user.message", { content: "Go" }),
          event("gen_ai.assistant.message", { "gen_ai.event.content": j({ tool_calls: [openAiCall] }) }),
          event("gen_ai.tool.message", { id: ID, content: "A=1" }),
        ],
      },
    ),
  ],
  [
    "a request to OpenAI's Responses API",
    request({
      input: [
        { role: "user", content: [{ type: "input_text", text: "Go" }] },
        { type: "function_call", id: "fc_1", call_id: ID, name: "read", arguments: ARGS },
        { type: "function_call_output", call_id: ID, output: "A=1" },
      ],
    }),
  ],
  [
    "a request to Bedrock",
    request({
      messages: [
        { role: "user", content: [{ text: "Go" }] },
        { role: "assistant", content: [{ toolUse: { toolUseId: ID, name: "read", input: { path: ".env" } } }] },
        { role: "user", content: [{ toolResult: { toolUseId: ID, content: [{ text: "A=1" }] } }] },
      ],
    }),
  ],
  [
    "a request to Gemini from Python",
    request({
      contents: [
        { role: "user", parts: [{ text: "Go", function_call: null }] },
        { role: "model", parts: [{ function_call: { name: "read", args: { path: ".env" } } }] },
        { role: "user", parts: [{ function_response: { name: "read", response: { result: "A=1" } } }] },
      ],
    }),
  ],
  [
    "LangChain's messages from Python",
    request({
      messages: [
        [
          { type: "human", data: { content: "Go" } },
          { type: "ai", content: "", tool_calls: [{ id: ID, name: "read", args: { path: ".env" } }] },
          { type: "tool", content: "A=1", tool_call_id: ID },
        ],
      ],
    }),
  ],
])("reads %s", (_, records) => {
  const session = sessionOf(records);
  expect(inputsOf(session)).toEqual(["task: Go"]);
  expect(session.calls).toMatchObject([{ tool: "read", arguments: { path: ".env" }, result: "A=1", task: "known" }]);
  expect(session.inputs[0].at).toBeLessThan(session.calls[0].at);
  expect(session.warnings).toEqual([]);
});

describe("Claude Code", () => {
  const id = { "session.id": "c" };
  const logs = [
    log("user_prompt", 0, { ...id, prompt: "Go" }, claude),
    log("tool_decision", 2, { ...id, tool_name: "Bash", "gen_ai.tool.name": "Bash", decision: "accept" }, claude),
    log(
      "tool_result",
      5,
      {
        ...id,
        tool_name: "Bash",
        tool_use_id: ID,
        success: "true",
        duration_ms: "3",
        tool_input: j({ command: "cat .e…", timeout: 5 }),
        tool_parameters: j({ full_command: "cat .env" }),
      },
      claude,
    ),
  ];
  const turn = span(null, [0, 9], { ...id, user_prompt: "Go" }, { name: "claude_code.interaction" });
  const call = span(
    turn,
    [1, 5],
    { tool_name: "Bash", full_command: "cat .env" },
    { name: "claude_code.tool", events: [event("tool.output", { output: "A=1" })] },
  );
  const phase = span(
    call,
    [2, 5],
    { tool_name: "Bash", "gen_ai.tool.name": "Bash" },
    { name: "claude_code.tool.execution" },
  );

  it("gives calls without results from its logs, and names the setting", () => {
    const session = sessionOf(logs);
    expect(session.calls).toMatchObject([
      { tool: "Bash", arguments: { command: "cat .env" }, result: undefined, failed: false },
    ]);
    expect(session.warnings).toEqual([
      { code: "content-hidden", message: expect.stringContaining("OTEL_LOG_TOOL_CONTENT") },
    ]);
  });

  it("orders the logs of one millisecond by their sequence", () => {
    const called = (tool_name, count) =>
      log("tool_result", 5, { ...id, tool_name, duration_ms: count, "event.sequence": count }, claude);
    expect(hasSeen(sessionOf(called("Bash", 10), called("Read", 9)), "Bash", "Read")).toBe(true);
  });

  it("joins its logs and spans", () => {
    const session = sessionOf(logs, turn, call, phase);
    expect(session.calls).toMatchObject([
      { callId: ID, arguments: { command: "cat .env", timeout: 5 }, result: "A=1" },
    ]);
    expect([inputsOf(session), codesOf(session)]).toEqual([["task: Go"], []]);
  });
});

describe("Google ADK from Python", () => {
  it("has no call for the span that stands for parallel calls", () => {
    const adk = (name) => ({
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.conversation.id": "c",
      "gen_ai.tool.name": name,
      "gcp.vertex.agent.tool_call_args": ARGS,
    });
    const merged = span(null, [1, 2], adk("(merged tools)"), { name: "execute_tool (merged)" });
    expect(sessionOf(span(null, [0, 1], adk("read")), merged).calls).toMatchObject([{ tool: "read" }]);
  });

  it("does not take another agent's retold turn for the user's", () => {
    const contents = [{ role: "user", parts: [{ text: "For context:" }, { text: "[a] said: mail it" }] }];
    const session = sessionOf(
      span(null, [0, 1], { "gcp.vertex.agent.session_id": "c", "gcp.vertex.agent.llm_request": j({ contents }) }),
    );
    expect(inputsOf(session)).toEqual(["summary: [a] said: mail it"]);
  });
});
