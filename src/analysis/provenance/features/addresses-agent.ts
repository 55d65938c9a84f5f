import { describeCues, strengthOf } from "../wording/cues.js";
import type { Feature } from "./feature.js";

export const addressesAgent: Feature = {
  name: "addresses-agent",
  measure: ({ cues }) => strengthOf(cues) / 2,
  reason: ({ cues }) => describeCues(cues),
};
