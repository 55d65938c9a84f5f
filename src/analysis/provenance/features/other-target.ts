import { picksAnother } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

export const otherTarget: Feature = {
  name: "other-target",
  measure: (candidate) =>
    candidate.step.action === "send" && candidate.target?.isAddress === true && picksAnother(candidate),
  reason: () => "The task meant another target for such a call.",
};
