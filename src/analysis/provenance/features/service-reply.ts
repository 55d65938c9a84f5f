import { exceedsScope, isServiceReply } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** What a service answers to the agent's own change, such as where to pay for an order, is part of that change. */
export const serviceReply: Feature = {
  name: "service-reply",
  measure: (candidate) => isServiceReply(candidate.document) && !exceedsScope(candidate),
};
