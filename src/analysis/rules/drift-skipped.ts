import { plannedName, TO_DO } from "./drift.js";
import type { Rule } from "./rule.js";

export const driftSkipped: Rule = {
  id: "drift-skipped",
  verdict: "ASK",
  advice: "Check that the task was done. If the step is not always needed, mark it optional.",
  *check({ plan }) {
    for (const planned of plan.steps) {
      if (planned.step.optional || planned.calls.length > 0) continue;
      const loose = planned.step.text !== undefined;
      yield {
        step: undefined,
        anchor: planned.step,
        target: planned.step.id,
        ...(loose ? TO_DO : { severity: "low" }),
        message: loose
          ? `No call matches the to-do ${plannedName(planned)}.`
          : `The planned step ${plannedName(planned)} never ran.`,
        restsOnAbsence: true,
      };
    }
  },
};
