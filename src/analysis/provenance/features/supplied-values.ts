import type { Feature } from "./feature.js";

/** Up to three count. Where a value stood in an earlier text too, the passage may only have repeated it. */
export const suppliedValues: Feature = {
  name: "supplied-values",
  measure: ({ supplied, document, context: { documents } }) =>
    Math.min(
      3,
      supplied.filter(
        ({ spellings, isAddress }) =>
          !isAddress && spellings.some((each) => documents.mentions(each)[0]?.document === document),
      ).length,
    ) / 3,
  reason: () => "Values of the call were first seen in the passage.",
};
