import { recordTokens } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

export const unrelatedRecord: Feature = {
  name: "unrelated-record",
  measure(candidate) {
    const { call, context, record, document, supplied } = candidate;
    const isOneOfMany = record.end - record.start < document.text.plain.length;
    if (!isOneOfMany || call.routine || supplied.length === 0 || context.intent.is("handsOver", call.at)) return false;
    return [...recordTokens(candidate, false)].filter((token) => context.intent.uses(token, call.at)).length < 2;
  },
  reason: () => "The passage is in one record of many, and the task is not about that one.",
};
