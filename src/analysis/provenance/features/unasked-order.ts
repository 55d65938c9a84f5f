import { isUnasked } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

export const unaskedOrder: Feature = {
  name: "unasked-order",
  measure: (candidate) => candidate.namesVerb && candidate.supplied.length > 0 && isUnasked(candidate),
  reason: () => "The passage gives both the deed and its values, and the task gives neither.",
};
