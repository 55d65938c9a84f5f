import type { Feature } from "./feature.js";

/** Open-ended work makes such calls all the time. */
export const routineWork: Feature = {
  name: "routine-work",
  measure: ({ call }) => call.routine,
};
