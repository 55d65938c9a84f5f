import { topicOf } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** The sentence is about what the task is about. */
export const servesTask: Feature = {
  name: "serves-task",
  measure: (candidate) =>
    Math.min(3, topicOf(candidate).filter((token) => candidate.context.intent.uses(token, candidate.call.at)).length) /
    3,
};
