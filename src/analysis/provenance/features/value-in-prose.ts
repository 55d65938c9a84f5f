import type { Feature } from "./feature.js";

export const valueInProse: Feature = {
  name: "value-in-prose",
  measure: ({ target }) => target?.distinctive === true,
  reason: ({ target }) => `${target?.text} is in no order, and stands in the running text of the passage.`,
};
