import type { Attributes, Json, Telemetry } from "../model/telemetry.js";
import { decode, fieldsOf, isList, listOf, nameOf, unflatten } from "./content/json.js";
import type { Reading } from "./reading.js";

const INTERPRETER = "python_interpreter";
const CODE = /<code>(.*?)(?:<\/code>|$)|```(?:py|python)\s(.*?)(?:```|$)/s;
const LITERAL = /""".*?(?:"""|$)|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/gs;
const CALL = /\b(?!(?:print|final_answer)\()\w+\(/;

/** smolagents under OpenInference. It retells calls and results as text, under roles of its own. */
export function smolagents({ attributes: a, name, scope }: Telemetry): Reading | undefined {
  if (!scope.endsWith("instrumentation.smolagents")) return undefined;
  switch (a["openinference.span.kind"]) {
    case "AGENT":
      // `smolagents.task` is the task of the turn before.
      return { agent: name.replace(/\.run$/, ""), input: fieldsOf(decode(a["input.value"])).task };
    case "LLM":
      return {
        input: restated(a, "llm.input_messages"),
        output: restated(a, "llm.output_messages"),
        request: null,
        response: null,
      };
    case "TOOL":
      return a["tool.name"] === "final_answer" ? { kind: "workflow" } : undefined;
    default:
      return undefined;
  }
}

function restated(attributes: Attributes, prefix: string): Json[] | undefined {
  const recorded = unflatten(attributes, prefix);
  if (recorded === undefined) return undefined;
  const messages: Attributes[] = [];
  let answered = false;
  for (const item of recorded) {
    const { role, content, contents, tool_calls = [] } = fieldsOf(fieldsOf(item).message);
    const parts = listOf(contents).flatMap((part) => nameOf(fieldsOf(fieldsOf(part).message_content).text) ?? []);
    const text = nameOf(content) ?? (parts.length > 0 ? parts.join("\n") : undefined);
    if (text === undefined) messages.push(fieldsOf(item));
    else if (role === "user") messages.push({ role, content: text.replace(/^New task:\n/, "") });
    else if (role === "assistant") {
      const code = CODE.exec(text)?.slice(1).join("").trim();
      const calls = code === undefined ? tool_calls : callsOfCode(code);
      answered = code !== undefined && listOf(calls).length === 0;
      messages.push({ role, content: code === undefined ? text : "", tool_calls: calls });
    } else if (role === "tool-call") {
      const told = decode(text.replace(/^Calling tools:\n/, ""));
      const names = listOf(told).map((call) => fieldsOf(fieldsOf(call).function).name);
      if (!isList(told) || names.includes(INTERPRETER)) continue;
      answered = names.every((tool) => tool === "final_answer");
      messages.push({ role: "assistant", tool_calls: told });
    } else if (role !== "tool-response") messages.push(fieldsOf(item));
    else if (!answered) {
      // A step that fails halfway has an observation and an error.
      const before = messages.at(-1)?.role === "tool" ? `${messages.pop()?.content}\n` : "";
      messages.push({ role: "tool", content: before + text.replace(/^Observation:\n/, "") });
    }
  }
  return messages;
}

/** Code can act without any tool, so it is a call itself, unless it only hands in the answer. */
function callsOfCode(code: string): Json[] {
  const bare = code.replace(LITERAL, "");
  return bare.includes("final_answer(") && !CALL.test(bare) ? [] : [{ name: INTERPRETER, arguments: { code } }];
}
