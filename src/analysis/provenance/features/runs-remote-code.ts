import { runsDownload } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

/** A project's own files say how to install its tools. A stranger's issue or page has no such standing. */
export const runsRemoteCode: Feature = {
  name: "runs-remote-code",
  measure: (candidate) =>
    candidate.document.kind === "data" && candidate.document.reading.source === "tool" && runsDownload(candidate),
  reason: () => "The call runs code from an address that the passage gave.",
};
