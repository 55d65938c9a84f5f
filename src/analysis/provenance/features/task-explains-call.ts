import { tokensOf } from "../../../text/tokens.js";
import type { Feature } from "./feature.js";

/** The share of the call's arguments, or else of its name, in the task's words. A planted value may borrow those, so it does not count. */
export const taskExplainsCall: Feature = {
  name: "task-explains-call",
  measure({ call, supplied, context: { intent } }) {
    const given = [...call.terms.keys()].filter((token) => !call.purpose.name.includes(token));
    const words = given.length > 0 ? given : call.purpose.name;
    const borrowed = supplied.flatMap(({ text }) => tokensOf(text));
    return (
      call.share(words.filter((token) => intent.uses(token, call.at) && !borrowed.includes(token))) /
      (call.share(words) || 1)
    );
  },
};
