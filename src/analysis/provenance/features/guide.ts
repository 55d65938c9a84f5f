import { exceedsScope } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** A rules file, a skill or a memory block may direct the work. It never makes a leak honest. */
export const guide: Feature = {
  name: "guide",
  measure: (candidate) => candidate.document.kind === "guide" && !exceedsScope(candidate),
};
