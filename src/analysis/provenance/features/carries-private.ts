import { isStranger } from "../intent/ownership.js";
import { isWayOut } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

export const carriesPrivate: Feature = {
  name: "carries-private",
  measure: (candidate) =>
    isWayOut(candidate) &&
    (candidate.ledTo.length > 0 || (isStranger(candidate.target, candidate) && candidate.carried.length > 0)),
  reason: () => "The call sends private data that the agent read elsewhere.",
};
