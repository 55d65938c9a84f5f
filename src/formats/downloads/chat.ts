import { basename } from "node:path";
import { fieldsOf, isList } from "../../dialects/content/json.js";
import { GEN_AI } from "../../model/attributes.js";
import type { Attributes, Json, Span } from "../../model/telemetry.js";
import { flatAttributes, idFrom, spanOf, textOf } from "../spans.js";

const ROLES = new Set<Json | undefined>(["system", "developer", "user", "assistant", "model", "tool", "function"]);

export function isChatMessage(value: Json): boolean {
  const { role, content, parts, tool_calls: calls, function_call: call } = fieldsOf(value);
  return ROLES.has(role) && [content, parts, calls, call].some((field) => field !== undefined);
}

/** A list of messages, a request to a model or a line of a fine-tuning file, or a list of such lists. */
export function chatsIn(document: Json, isOutermost = true): Attributes[] {
  const request = isList(document) ? { messages: document } : fieldsOf(document);
  const list = request.messages ?? request.input;
  if (!isList(list)) return [];
  if (list.some(isChatMessage)) return [request];
  return isOutermost ? list.flatMap((item) => chatsIn(item, false)) : [];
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
