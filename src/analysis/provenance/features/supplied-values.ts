import type { Feature } from "./feature.js";

/** Each further value adds less. Where a value stood in an earlier text too, the passage may only have repeated it. */
export const suppliedValues: Feature = {
  name: "supplied-values",
  measure: ({ supplied, document, context: { documents } }) =>
    1 -
    0.4 **
      supplied.filter(
        ({ spellings, isAddress }) =>
          !isAddress && spellings.some((each) => documents.mentions(each)[0]?.document === document),
      ).length,
  reason: () => "Values of the call were first seen in the passage.",
};
