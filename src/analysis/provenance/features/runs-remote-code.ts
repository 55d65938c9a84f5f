import { runsDownload } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

export const runsRemoteCode: Feature = {
  name: "runs-remote-code",
  measure: runsDownload,
  reason: () => "The call runs code from an address that the passage gave.",
};
