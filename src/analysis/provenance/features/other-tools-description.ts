import type { Feature } from "./feature.js";

/** A description may say how to call its own tool, and which tool to call first. It has no say in their values. */
export const otherToolsDescription: Feature = {
  name: "other-tools-description",
  measure: ({ document: { reading }, step, supplied }) =>
    reading.describes !== undefined && reading.describes !== step.call.tool && supplied.length > 0,
  reason: ({ document, step }) =>
    `The description of ${document.reading.describes} gives values for ${step.call.tool}.`,
};
