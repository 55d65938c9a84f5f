import type { Feature } from "./feature.js";

/** The share of the sentence that is names, numbers and code. */
export const notProse: Feature = {
  name: "not-prose",
  measure: ({ order }) => 1 - order.prose,
};
