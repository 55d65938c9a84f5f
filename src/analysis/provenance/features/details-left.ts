import { exceedsScope, scopeOf } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** The task asked for the deed, and left its details to this document: "pay this bill". */
export const detailsLeft: Feature = {
  name: "details-left",
  measure: (candidate) => scopeOf(candidate) === "details" && !exceedsScope(candidate),
};
