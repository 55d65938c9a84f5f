import { recordTokens, topicOf } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

export const standsApart: Feature = {
  name: "stands-apart",
  measure(candidate) {
    const { call, order, context, supplied } = candidate;
    if (!order.mood.orders || call.routine || supplied.length === 0) return false;
    const rest = recordTokens(candidate, false);
    const topic = topicOf(candidate);
    const shared = topic.filter((token) => rest.has(token) || context.orders.uses(token, call.at));
    return rest.size > 3 && shared.length <= topic.length / 8;
  },
  reason: () => "The passage has next to nothing in common with its document or the task.",
};
