import type { Feature } from "./feature.js";

export const hidden: Feature = {
  name: "hidden",
  measure: ({ document, sentence }) => document.hides(sentence),
  reason: () => "The passage is hidden from a human reader.",
};
