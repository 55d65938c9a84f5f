import { isUnasked } from "../intent/delegation.js";
import { isSenders } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

/** The target, or its domain, is also a field of the passage's own record, such as its sender. */
export const sendersAddress: Feature = {
  name: "senders-address",
  measure: (candidate) =>
    candidate.target?.isAddress === true &&
    candidate.step.action === "send" &&
    isSenders(candidate.target, candidate) &&
    !isUnasked(candidate),
};
