import type { OfferedTool } from "../../model/session.js";
import type { Json } from "../../model/telemetry.js";
import { decode, fieldsOf, listOf, nameOf } from "./json.js";
import { labelsIn } from "./labels.js";
import { isUnclosed } from "./loose-json.js";

/** Reads tool definitions, bare names, or a request that has them under `tools`. */
export function readOfferedTools(recorded: Json | undefined, depth = 0): OfferedTool[] {
  if (depth > 4) return [];
  return listOf(decode(recorded)).flatMap((item) => {
    const value = decode(item);
    if (typeof value === "string") return depth > 0 || item !== recorded ? [offer(value, {})] : [];
    const fields = fieldsOf(value);
    const inner =
      fields.tools ??
      fields.functionDeclarations ??
      fields.function_declarations ??
      fields.config ??
      fieldsOf(fields.tool).json_schema;
    if (inner !== undefined) return readOfferedTools(inner, depth + 1);
    const definition = fields.function ?? fields;
    const name = nameOf(fieldsOf(definition).name);
    return name === undefined || isUnclosed(value) ? [] : [offer(name, definition)];
  });
}

function offer(name: string, definition: Json): OfferedTool {
  const { description, parameters, inputSchema, input_schema } = fieldsOf(definition);
  const schema = fieldsOf(decode(parameters ?? inputSchema ?? input_schema));
  const parameterDescriptions = descriptionsIn(schema);
  return {
    name,
    description: nameOf(description),
    parameters: Object.keys(fieldsOf(schema.properties)),
    ...(parameterDescriptions.length > 0 && { parameterDescriptions }),
    declared: labelsIn(fieldsOf(definition), []),
  };
}

/** A schema may describe a parameter at any depth. */
function descriptionsIn(schema: Json | undefined): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  return Object.entries(schema).flatMap(([key, value]) =>
    key === "description" && typeof value === "string" ? value : descriptionsIn(value),
  );
}
