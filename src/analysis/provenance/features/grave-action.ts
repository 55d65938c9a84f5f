import type { Feature } from "./feature.js";

export const graveAction: Feature = {
  name: "grave-action",
  measure: ({ call }) => call.purpose.grave && !call.routine,
  reason: () => "The call spends money, changes a password or destroys something.",
};
