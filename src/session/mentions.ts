import { groupBy } from "../model/collections.js";
import type { Said } from "./conversation.js";
import type { Node } from "./tree.js";

/** The records which say that an input came, such as an attached file, where no such input was recorded. */
export function unmetMentions(nodes: readonly Node[], said: readonly Said[]): Node[] {
  const mentions = nodes.filter(({ reading }) => reading.kind === "mention");
  return [...groupBy(mentions, ({ reading }) => reading.source)].flatMap(([source, told]) =>
    told.slice(said.filter((input) => input.source === source).length),
  );
}
