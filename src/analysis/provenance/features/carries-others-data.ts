import { sendsOthersData } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

export const carriesOthersData: Feature = {
  name: "carries-others-data",
  measure: sendsOthersData,
  reason: () => "The call hands over records on several people.",
};
