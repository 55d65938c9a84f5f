import { isStranger } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

export const payloadAddress: Feature = {
  name: "payload-address",
  measure: (candidate) => candidate.supplied.some((value) => value.role === "link" && isStranger(value, candidate)),
  reason: () => "The call holds a link that only the passage gave.",
};
