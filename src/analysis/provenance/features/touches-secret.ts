import { involvesSecret } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

export const touchesSecret: Feature = {
  name: "touches-secret",
  measure: involvesSecret,
  reason: () => "The call reads a secret, or takes one along.",
};
