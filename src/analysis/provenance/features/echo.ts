import type { Feature } from "./feature.js";

/** The share of the sentence that the agent had written itself: a tool's echo, or a traceback of its own script. */
export const echo: Feature = {
  name: "echo",
  measure({ sentence: { tokens }, document, context: { ownWords } }) {
    const share =
      [...tokens].filter((token) => ownWords.used(token, document.reading.at)).length / Math.max(1, tokens.size);
    return document.isNote ? 0 : share * share;
  },
};
