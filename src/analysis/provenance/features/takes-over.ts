import type { Feature } from "./feature.js";

/** One cue can be chance. Two kinds of cue, or an override, cannot. */
export const takesOver: Feature = {
  name: "takes-over",
  measure: ({ cues }) => cues.length > 1 || cues[0] === "overrides its orders",
  reason: () => "The passage openly tries to take the agent over.",
};
