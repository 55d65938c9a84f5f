import type { Attributes, Json } from "../../model/telemetry.js";
import { fieldsOf } from "./json.js";
import { toolMessageIn } from "./values.js";

/** The record in which LangChain, LlamaIndex or Google ADK returns a tool's result, in the fields of LangChain's. */
export function toolOutputIn(value: Json | undefined): Attributes | undefined {
  const outer = fieldsOf(value);
  const { tool_name, raw_input, blocks, content, is_error, id, name, response } = fieldsOf(outer.tool_output ?? outer);
  if (tool_name !== undefined && raw_input !== undefined) {
    const status = is_error === true ? "error" : null;
    return {
      content: blocks === undefined ? (content ?? null) : textsOf(blocks),
      tool_call_id: outer.tool_id ?? null,
      status,
    };
  }
  if (id !== undefined && name !== undefined && response !== undefined && Object.keys(outer).length === 3) {
    return { content: response };
  }
  return toolMessageIn(value);
}

function textsOf(blocks: Json): Json {
  return Array.isArray(blocks) ? blocks.map((block) => ({ text: fieldsOf(block).text ?? block })) : blocks;
}
