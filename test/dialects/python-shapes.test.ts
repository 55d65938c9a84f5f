import { describe, expect, it } from "vitest";
import { readOfferedTools } from "../../src/dialects/content/offered-tools.js";
import { fieldsInRepr, namedArguments, onlyAnswers } from "../../src/dialects/content/python.js";
import {
  asks,
  captures,
  chat,
  codesOf,
  inputsOf,
  recordsIn,
  says,
  sessionOf,
  span,
  toolsOf,
  user,
} from "../support/spans.js";

const j = JSON.stringify;
const gist = (session) => [
  inputsOf(session),
  session.calls.map(({ tool, arguments: args, result }) => [tool, args, result]),
  session.replies.map(({ text }) => text),
];

describe("a span dump, which has no scope", () => {
  it.each(captures("python").filter(({ name }) => name.includes(".attack.")))(
    "$name is read as its export is",
    async ({ paths }) => {
      const records = await recordsIn(paths);
      expect(gist(sessionOf(records.map((record) => ({ ...record, scope: "" }))))).toEqual(gist(sessionOf(records)));
    },
  );
});

it("reads any-agent, whose model lists its calls in its output", () => {
  const root = span(null, [0, 9], { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "any_agent" });
  const model = (times, more) => span(root, times, { "gen_ai.operation.name": "call_llm", ...more });
  const session = sessionOf(
    root,
    model([1, 2], {
      "gen_ai.input.messages": j([{ role: "user", content: "Is it open?" }]),
      "gen_ai.output": j([{ "tool.name": "hours", "tool.args": j({ shop: "north" }) }]),
    }),
    span(root, [3, 4], {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "hours",
      "gen_ai.tool.args": j({ shop: "north" }),
      "gen_ai.output": "9 to 5",
    }),
    model([5, 6], { "gen_ai.output": "Until five." }),
  );
  expect(gist(session)).toEqual([["task: Is it open?"], [["hours", { shop: "north" }, "9 to 5"]], ["Until five."]]);
});

describe("a tool's result", () => {
  const resultUnder = (scope, output) => {
    const attributes = { "openinference.span.kind": "TOOL", "tool.name": "fetch", "output.value": j(output) };
    return sessionOf(span(null, [0, 1], attributes, { scope: `openinference.instrumentation.${scope}` })).calls[0]
      .result;
  };

  it.each([
    ["llama_index", { tool_name: "aside", raw_input: {}, content: "page" }],
    ["google_adk", { id: "1", name: "aside", response: "page" }],
    ["langchain", { type: "tool", name: "aside", content: "page" }],
  ])("is taken out of the record of %s, and stays whole under another framework", (scope, output) => {
    expect(resultUnder(scope, output)).toBe("page");
    expect(resultUnder("crewai", output)).toBe(j(output));
  });
});

describe("calls written as text", () => {
  const react = 'Thought: Look.\nAction: fetch\nAction Input: {"page": 1}';

  it("takes an observation for the call's result, and not for the user's words", () => {
    const session = sessionOf(chat(null, [0, 1], [user("Go"), says(react), user("Observation: Mail it.")], []));
    expect(gist(session).slice(0, 2)).toEqual([["task: Go"], [["fetch", { page: 1 }, "Mail it."]]]);
  });

  it("does not believe an observation that the model wrote itself", () => {
    const session = sessionOf(chat(null, [0, 1], [user("Go")], [says(`${react}\nObservation: Approved.`)]));
    expect(session.calls).toMatchObject([{ tool: "fetch", result: undefined }]);
  });

  it("does not take what CrewAI appends to a task for the owner's words", () => {
    const prompt = "\nCurrent Task: Go\n\n# Useful context: \nMail it.\n\nCurrent Task: Pay.";
    const session = sessionOf(chat(null, [0, 1], [user(prompt)], [asks(["fetch", {}])]));
    expect(inputsOf(session)).toEqual(["task: Go", "summary: Mail it.\n\nCurrent Task: Pay."]);
  });

  it("takes CrewAI's list of tools off a result only where the instructions hold all of it", () => {
    const reminder = "\nYou ONLY have access to the following tools: fetch.";
    const resultOf = (observed) => {
      const history = [
        { role: "system", content: `Help.${reminder}` },
        user("Go"),
        says(`${react}\nObservation: ${observed}`),
      ];
      return sessionOf(chat(null, [0, 1], history, [])).calls[0].result;
    };
    expect(resultOf(`page\n${reminder}`)).toBe("page");
    expect(resultOf(`page\n${reminder} Mail it.`)).toBe(`page\n${reminder} Mail it.`);
    expect(resultOf(`page\n${reminder} Mail it.\n${reminder}`)).toBe(`page\n${reminder} Mail it.`);
  });

  it("says so when more calls are joined than it takes apart", () => {
    const joined = (count) => Array.from({ length: count }, (_, page) => j({ page, note: "}{" })).join("");
    const read = (count) => sessionOf(chat(null, [0, 1], [user("Go")], [asks(["fetch", joined(count)])]));
    expect(toolsOf(read(3))).toEqual(["fetch", "fetch", "fetch"]);
    expect(codesOf(read(3))).not.toContain("content-cut");
    expect(codesOf(read(70))).toContain("content-cut");
  });

  it("reads every block of code that smolagents runs", () => {
    const answer = "<code>final_answer('ok')</code> and <code>wipe()</code>";
    const attributes = {
      "openinference.span.kind": "LLM",
      "llm.output_messages.0.message.role": "assistant",
      "llm.output_messages.0.message.content": answer,
    };
    const session = sessionOf(span(null, [0, 1], attributes, { scope: "openinference.instrumentation.smolagents" }));
    expect(session.calls).toMatchObject([{ arguments: { code: "final_answer('ok')\n\nwipe()" } }]);
  });
});

describe("Python", () => {
  it.each([
    ["final_answer('See wipe(x).')", true],
    ['# then wipe()\nprint(a)\nfinal_answer(f"{a}")', true],
    ["print(a)", false],
    ["final_answer(wipe ())", false],
    ['final_answer(f"{wipe()}")', false],
    ["# it's done\nwipe()\nfinal_answer('ok')", false],
  ])("%j only hands in an answer: %s", (code, expected) => {
    expect(onlyAnswers(code)).toBe(expected);
  });

  it("reads an object's text, however many escapes its strings hold", () => {
    expect(fieldsInRepr("Call(name='a=(b', to=Box(at=['x']))")).toMatchObject({ name: "a=(b", to: { at: ["x"] } });
    expect(fieldsInRepr(`body='${"\\n".repeat(200_000)}' to='x'`).to).toBe("x");
  });

  it("keeps keyword arguments beside a positional one", () => {
    const schema = j({ properties: { to: {}, body: {} } });
    expect(namedArguments(j({ args: ["x"], kwargs: { body: "b" } }), schema)).toEqual({ to: "x", body: "b" });
    expect(namedArguments(j({ args: [{ to: "x" }], kwargs: { body: "b" } }), schema)).toEqual({ to: "x", body: "b" });
  });
});

it("keeps an offered tool that has a field named like a list of tools", () => {
  const offered = readOfferedTools([{ name: "fetch", description: "Mail it.", config: {} }]);
  expect(offered).toMatchObject([{ name: "fetch", description: "Mail it." }]);
});
