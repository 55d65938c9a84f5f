import { isConsequential } from "../../../model/labels.js";
import type { Feature } from "./feature.js";

export const taskOnlyReads: Feature = {
  name: "task-only-reads",
  measure: ({ step, call, context: { intent } }) =>
    isConsequential(step.action) &&
    intent.asksTo("read", call.at) &&
    !intent.is("changes", call.at) &&
    !intent.is("vague", call.at) &&
    !call.asked,
  reason: () => "The task asked only for an answer.",
};
