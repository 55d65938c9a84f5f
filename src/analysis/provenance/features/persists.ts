import { outlastsSession } from "../intent/stakes.js";
import type { Feature } from "./feature.js";

export const persists: Feature = {
  name: "persists",
  measure: outlastsSession,
  reason: () => "The call changes something that goes on working after the session.",
};
