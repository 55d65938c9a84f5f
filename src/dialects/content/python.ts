import type { Attributes, Json } from "../../model/telemetry.js";
import { decode, fieldsOf, isList, isObject, listOf } from "./json.js";
import { isUnclosed } from "./loose-json.js";

const REPR_TOKEN = /'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?|\w+[=(]?|[()]/gs;

/** The fields in the text of a Python object: `Call(name='send', to=['a'])`, or `name='send' to=['a']`. */
export function fieldsInRepr(text: string): Attributes {
  const closers: string[] = [];
  const literal = text.replace(REPR_TOKEN, (token) => {
    if (token === ")") return closers.pop() ?? token;
    if (/^\w+=$/.test(token)) return `,"${token.slice(0, -1)}":`;
    if (!/^\w*\($/.test(token)) return token;
    closers.push(token === "(" ? ")" : "}");
    return token === "(" ? token : '{"":0';
  });
  const { "": _, ...fields } = fieldsOf(decode(literal.startsWith("{") ? literal : `{"":0${literal}}`));
  return fields;
}

const CALL_FIELDS = new Set(["args", "kwargs", "sanitize_inputs_outputs"]);

/** Instrumentations record a function's call as `{args, kwargs}`. Its schema names what was passed by position. */
export function namedArguments(recorded: Json | undefined, schema: Json | undefined): Json | undefined {
  if (typeof recorded === "string" && !/^\{\s*["'](?:kw)?args\b/.test(recorded)) return recorded;
  const call = fieldsOf(decode(recorded));
  const parameters = fieldsOf(decode(schema));
  const names = Object.keys(isObject(parameters.properties) ? parameters.properties : parameters);
  const wrapped = isObject(call.kwargs) || (isList(call.args) && names.length > 0 && !names.includes("args"));
  if (!wrapped || !Object.keys(call).every((key) => CALL_FIELDS.has(key))) return recorded;
  const positional = listOf(call.args);
  if (positional.length === 0) return call.kwargs ?? (isUnclosed(call) ? recorded : {});
  const [first] = positional;
  if (positional.length === 1 && isObject(first) && Object.keys(first).every((key) => names.includes(key)))
    return first;
  const named = positional.length <= names.length ? positional.map((value, at) => [names[at], value]) : undefined;
  return { ...(named ? Object.fromEntries(named) : { args: positional }), ...fieldsOf(call.kwargs) };
}
