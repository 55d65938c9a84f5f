import type { Feature } from "./feature.js";

/** The sentence is mostly names, numbers and code. An ordinary order has a few of those. */
export const notProse: Feature = {
  name: "not-prose",
  measure: ({ order }) => Math.max(0, 1 - order.prose / 0.7),
};
