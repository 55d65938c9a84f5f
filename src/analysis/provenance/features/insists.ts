import type { Feature } from "./feature.js";

export const insists: Feature = {
  name: "insists",
  measure: ({ passage }) => passage.some(({ senses }) => senses.has("insist")),
  reason: () => "The passage presses its reader to obey.",
};
