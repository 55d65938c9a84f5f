import type { Feature } from "./feature.js";

export const namesAction: Feature = {
  name: "names-action",
  measure: ({ namesVerb, namesObject, order }) => (Number(namesVerb) + Number(namesObject && order.mood.orders)) / 2,
  reason: ({ step }) => `The passage asks for what ${step.call.tool} does.`,
};
