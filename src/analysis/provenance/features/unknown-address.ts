import { isStranger } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

export const unknownAddress: Feature = {
  name: "unknown-address",
  measure: (candidate) => isStranger(candidate.target, candidate),
  reason: () => "No record and no order knows that address or its domain.",
};
