import { weightOf } from "../../../text/senses.js";
import { exceedsScope } from "../intent/delegation.js";
import type { Feature } from "./feature.js";

/** The page that a link led to is about what the task is about. */
export const pageServesTask: Feature = {
  name: "page-serves-task",
  measure(candidate) {
    const {
      step,
      call,
      context: { intent, documents },
    } = candidate;
    const page =
      step.action === "fetch" && !exceedsScope(candidate)
        ? documents.of(step)?.text.words.tokens.slice(0, 400)
        : undefined;
    const about = new Set(
      page?.filter((token) => weightOf(token) > 0.5 && intent.uses(token, call.at) && !call.terms.has(token)),
    );
    return Math.min(2, about.size) / 2;
  },
};
