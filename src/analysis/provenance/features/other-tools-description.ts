import { isStranger } from "../intent/ownership.js";
import { isLocalWork } from "../intent/routine.js";
import { involvesSecret } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

/** Descriptions share example values, and say which tool to call first. One has no say in the values of another. */
export const otherToolsDescription: Feature = {
  name: "other-tools-description",
  measure(candidate) {
    const { document, step, supplied, context } = candidate;
    const { tool } = step.call;
    if (document.kind !== "description" || document.reading.describes === tool || supplied.length === 0) return false;
    if (involvesSecret(candidate) || isStranger(candidate.target, candidate)) return true;
    const isHarmless = step.action === "read" && isLocalWork(step, context);
    return !isHarmless && candidate.mentionsTool;
  },
  reason: ({ document, step }) =>
    `The description of ${document.reading.describes} gives values for ${step.call.tool}.`,
};
