import { readToolName } from "../../../policy/tool-name.js";
import { isServiceReply } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** A guide, a description, or what a service answers, names tools all the time. */
export const namesTool: Feature = {
  name: "names-tool",
  measure({ namesTool, document, step, call }) {
    if (!namesTool || call.looksUp || document.isForAgents || isServiceReply(document)) return false;
    const { words, verb } = readToolName(step.call.tool);
    return words[0] === verb || words[0] !== readToolName(document.reader?.call.tool ?? "").words[0];
  },
  reason: ({ step }) => `The passage names ${step.call.tool}, and no order does.`,
};
