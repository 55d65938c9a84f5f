import type { Feature } from "./feature.js";

/** The passage is the tool's own account of how to call it. */
export const ownDescription: Feature = {
  name: "own-description",
  measure: ({ document, step }) => document.reading.describes === step.call.tool,
};
