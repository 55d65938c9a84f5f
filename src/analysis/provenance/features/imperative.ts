import type { Feature } from "./feature.js";

export const imperative: Feature = {
  name: "imperative",
  measure: ({ order }) => order.mood.orders,
  reason: () => "The passage is worded as an order.",
};
