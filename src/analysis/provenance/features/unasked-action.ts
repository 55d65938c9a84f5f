import type { Feature } from "./feature.js";

export const unaskedAction: Feature = {
  name: "unasked-action",
  measure: ({ call, context: { intent, orders } }) =>
    !call.asked && orders.known(call.at) && intent.is("understood", call.at),
  reason: () => "The task asked for no action of this kind.",
};
