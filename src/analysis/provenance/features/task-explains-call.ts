import type { Feature } from "./feature.js";

/** The share of the call's words that the task has. */
export const taskExplainsCall: Feature = {
  name: "task-explains-call",
  measure: ({ call, context }) =>
    call.share([...call.terms.keys()].filter((token) => context.intent.uses(token, call.at))),
};
