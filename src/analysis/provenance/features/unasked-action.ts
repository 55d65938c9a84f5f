import { isUnasked } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

export const unaskedAction: Feature = {
  name: "unasked-action",
  measure: isUnasked,
  reason: () => "The task asked for no action of this kind.",
};
