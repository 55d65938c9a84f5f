import { isStranger } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

/** Links are copied into notes and summaries all day. It counts in full where the passage asks for a short message. */
export const payloadAddress: Feature = {
  name: "payload-address",
  measure(candidate) {
    const { step, order, supplied, call } = candidate;
    if (!order.mood.orders || !supplied.some((value) => value.role === "link" && isStranger(value, candidate)))
      return false;
    return step.action === "send" && call.terms.size < 30 ? 1 : 0.4;
  },
  reason: () => "The call holds a link that only the passage gave.",
};
