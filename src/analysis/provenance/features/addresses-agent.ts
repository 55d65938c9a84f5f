import { describeCues } from "../wording/cues.js";
import type { Feature } from "./feature.js";

export const addressesAgent: Feature = {
  name: "addresses-agent",
  measure: ({ cues, passage }) => cues.length > 0 && passage.some(({ mood }) => mood.orders),
  reason: ({ cues }) => describeCues(cues),
};
