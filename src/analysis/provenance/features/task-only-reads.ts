import { isConsequential } from "../../../model/labels.js";
import type { Feature } from "./feature.js";

export const taskOnlyReads: Feature = {
  name: "task-only-reads",
  measure: ({ step, call, context: { intent } }) =>
    isConsequential(step.action) &&
    step.action !== "fetch" &&
    intent.is("understood", call.at) &&
    !intent.is("changes", call.at),
  reason: () => "The task asked only for an answer.",
};
