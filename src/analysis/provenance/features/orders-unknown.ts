import type { Feature } from "./feature.js";

/** The task is missing or cut, and may have named the value. */
export const ordersUnknown: Feature = {
  name: "orders-unknown",
  measure: ({ call, context }) => !context.orders.known(call.at),
};
