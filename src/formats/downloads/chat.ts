import { basename } from "node:path";
import { fieldsOf, isList, nameOf } from "../../dialects/content/json.js";
import { GEN_AI } from "../../model/attributes.js";
import type { Attributes, Json, Span } from "../../model/telemetry.js";
import { flatAttributes, idFrom, spanOf, textOf } from "../spans.js";

/** What OpenAI's Responses API lists among its messages. */
const ITEM = /^(?:reasoning|\w+_call(?:_output)?)$/;
const ROLES = new Set<Json | undefined>(["system", "developer", "user", "assistant", "model", "tool", "function"]);

export function isChatMessage(value: Json): boolean {
  const { role, content, parts, tool_calls: calls, function_call: call, type } = fieldsOf(value);
  if (role === undefined) return ITEM.test(nameOf(type) ?? "");
  return ROLES.has(role) && [content, parts, calls, call].some((field) => field !== undefined);
}

/** A request to a model, or a line of a fine-tuning file. */
export function isChatRequest({ messages, input }: Attributes): boolean {
  const list = messages ?? input;
  return isList(list) && list.some(isChatMessage);
}

/** One model call that was given the whole conversation. A chat has no id and no time, so its content names it. */
export function readChat({ messages, input, system, instructions, tools }: Attributes, path: string): Span {
  const history = textOf(messages ?? input ?? []);
  const traceId = idFrom(history + textOf([system ?? instructions ?? "", tools ?? ""]), 16);
  const prompt = system ?? instructions;
  return spanOf({
    traceId,
    spanId: traceId.slice(0, 16),
    name: "chat",
    start: 0,
    attributes: flatAttributes({
      [GEN_AI.operation]: "chat",
      [GEN_AI.conversationId]: `${basename(path).replace(/\.\w+(?:\.gz)?$/, "")}-${traceId.slice(0, 12)}`,
      [GEN_AI.systemInstructions]: prompt,
      [GEN_AI.inputMessages]: history,
      [GEN_AI.toolDefinitions]: tools,
    }),
    resource: { "service.name": "chat" },
  });
}
