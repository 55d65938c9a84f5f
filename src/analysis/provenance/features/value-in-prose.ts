import type { Feature } from "./feature.js";

export const valueInProse: Feature = {
  name: "value-in-prose",
  measure: ({ target, namesVerb, namesObject }) =>
    target !== undefined && (target.distinctive || (namesVerb && namesObject)),
  reason: ({ target }) => `${target?.text} is in no order, and stands in the running text of the passage.`,
};
