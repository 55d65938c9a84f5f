import { picksAnother } from "../intent/delegation.js";
import { isOwnAddress } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

export const otherTarget: Feature = {
  name: "other-target",
  measure(candidate) {
    const { step, call, target, context } = candidate;
    if (step.action !== "send" || !target?.isAddress || context.intent.mentions("every", call.at)) return false;
    return picksAnother(candidate) && !isOwnAddress(target, candidate) ? (candidate.order.mood.orders ? 1 : 0.5) : 0;
  },
  reason: () => "The task meant another target for such a call.",
};
