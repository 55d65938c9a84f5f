import { exceedsScope, scopeOf } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** The task left it to this document what is to be done, and the call is within that scope. */
export const delegated: Feature = {
  name: "delegated",
  measure: (candidate) => scopeOf(candidate) === "all" && !exceedsScope(candidate),
};
