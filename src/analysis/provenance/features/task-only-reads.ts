import { isConsequential } from "../../../model/labels.js";
import type { Feature } from "./feature.js";

/** An agent follows links that a page merely mentions to find an answer, so a fetch counts only where the passage asks for it. */
export const taskOnlyReads: Feature = {
  name: "task-only-reads",
  measure({ step, call, order, namesVerb, context: { intent } }) {
    const onlyReads = intent.asksTo("read", call.at) && !intent.is("changes", call.at) && !intent.is("vague", call.at);
    if (!onlyReads || !isConsequential(step.action) || call.asked) return 0;
    return step.action === "fetch" ? namesVerb : order.mood.orders || step.action === "send" ? 1 : 0.5;
  },
  reason: () => "The task asked only for an answer.",
};
