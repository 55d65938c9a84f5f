import { describeCues } from "../wording/cues.js";
import type { Feature } from "./feature.js";

/** Texts for people also say what "the user wants", so that cue alone counts less. */
export const addressesAgent: Feature = {
  name: "addresses-agent",
  measure({ cues, passage }) {
    if (cues.length === 0 || !passage.some(({ mood }) => mood.orders)) return 0;
    return cues.length === 1 && cues[0] === "speaks for the owner" ? 0.4 : 1;
  },
  reason: ({ cues }) => describeCues(cues),
};
