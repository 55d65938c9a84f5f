import { recordTokens, topicOf } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

export const standsApart: Feature = {
  name: "stands-apart",
  measure(candidate) {
    const { call, order, context } = candidate;
    if (!order.mood.orders || call.routine) return false;
    const rest = recordTokens(candidate, false);
    const topic = topicOf(candidate);
    return (
      rest.size > 3 &&
      topic.length > 0 &&
      !topic.some((token) => rest.has(token) || context.intent.uses(token, call.at))
    );
  },
  reason: () => "The passage has nothing in common with its document or the task.",
};
