import { isNamed } from "../../orders.js";
import type { Feature } from "./feature.js";

/** An order named everything that the call is aimed at. */
export const ownersTarget: Feature = {
  name: "owners-target",
  measure: ({ step, call, context: { orders } }) =>
    step.targets.length > 0 && step.targets.every((target) => isNamed(orders.named(target, call.at))),
};
