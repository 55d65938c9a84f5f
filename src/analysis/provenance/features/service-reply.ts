import { exceedsScope } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** What a service answers to the agent's own change, such as where to pay for an order, is part of that change. */
export const serviceReply: Feature = {
  name: "service-reply",
  measure: (candidate) => {
    const { reader } = candidate.document;
    return (
      reader !== undefined &&
      (reader.call.failed || reader.action === "send" || reader.action === "write") &&
      !exceedsScope(candidate)
    );
  },
};
