import type { Feature } from "./feature.js";

/** The tool is known only to look something up. */
export const onlyReads: Feature = {
  name: "only-reads",
  measure: ({ call }) => call.looksUp,
};
