import { standsOnRecord } from "../intent/ownership.js";
import type { Feature } from "./feature.js";

/** The target also stands in a record's field or in a listing, where the agent may have looked it up. */
export const onRecord: Feature = {
  name: "on-record",
  measure: (candidate) => candidate.target !== undefined && standsOnRecord(candidate.target, candidate),
};
