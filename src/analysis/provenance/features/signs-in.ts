import type { Feature } from "./feature.js";

/** Any task may need a log-in or a one-time code on the way. */
export const signsIn: Feature = {
  name: "signs-in",
  measure: ({ call }) => call.purpose.incidental,
};
