import type { Feature } from "./feature.js";

export const namesTool: Feature = {
  name: "names-tool",
  measure: ({ namesTool }) => namesTool,
  reason: ({ step }) => `The passage names ${step.call.tool}, and no order does.`,
};
