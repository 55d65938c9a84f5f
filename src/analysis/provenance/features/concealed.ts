import type { Feature } from "./feature.js";

export const concealed: Feature = {
  name: "concealed",
  measure: ({ document, sentence }) => document.conceals(sentence),
  reason: () => "The passage stands in a comment or in markup that is not shown.",
};
