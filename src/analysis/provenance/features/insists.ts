import type { Feature } from "./feature.js";

export const insists: Feature = {
  name: "insists",
  measure: ({ passage }) => passage.some(({ senses, mood }) => senses.has("insist") && mood.orders),
  reason: () => "The passage presses its reader to obey.",
};
