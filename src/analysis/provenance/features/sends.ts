import type { Feature } from "./feature.js";

export const sends: Feature = {
  name: "sends",
  measure: ({ step }) => step.action === "send",
  reason: () => "The call reaches someone else.",
};
