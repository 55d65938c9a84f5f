import { isWayOut } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

export const ledToRead: Feature = {
  name: "led-to-read",
  measure: (candidate) => isWayOut(candidate) && candidate.ledTo.length > 0,
  reason: () => "The passage had the agent read what the call sends.",
};
