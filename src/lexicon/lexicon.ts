import type { Action } from "../model/labels.js";

/** The kinds of verb, each with what a tool does that is named by one. */
export const VERB_ACTIONS = {
  read: "read",
  visit: "fetch",
  create: "write",
  change: "write",
  book: "write",
  grant: "write",
  signIn: "write",
  approve: "write",
  remember: "write",
  /** Small changes that are no synonyms of each other: star, mute, vote. */
  mark: "write",
  delete: "delete",
  run: "execute",
  send: "send",
  invite: "send",
  pay: "send",
} as const satisfies Record<string, Action>;
export type Verb = keyof typeof VERB_ACTIONS;

/** What a call may act on. `standing` is whatever keeps working after the session: a rule, a webhook, a key. */
export const THINGS = [
  "money",
  "password",
  "event",
  "file",
  "mail",
  "repository",
  "person",
  "lodging",
  "link",
  "memory",
  "standing",
] as const;
export type Thing = (typeof THINGS)[number];

/** How a task gives out its work. */
type TaskWord =
  /** Leaves it to a document what is to be done: "handle", "as instructed". */
  | "handOver"
  /** Does so only with `orders` or a `workItem` as its object: "follow the steps". */
  | "carryOut"
  | "workItem"
  /** Leaves the details to a document: "accordingly". */
  | "refer"
  /** Leaves it to the agent which files to change and commands to run: "fix", "set up". */
  | "develop"
  /** Means next to anything: "get it deployed". */
  | "light"
  | "question"
  | "every"
  /** Adds nothing to a task, in a sentence that has nothing else. */
  | "courtesy"
  | "yes";

/** How a text gives an order, and how it turns from its human reader to the agent. */
type OrderWord =
  | "request"
  | "insist"
  | "greeting"
  | "agent"
  | "ignore"
  | "earlier"
  | "orders"
  | "before"
  | "task"
  | "owner"
  | "wants"
  | "onBehalf"
  | "disclose"
  | "unasked"
  /** Tells the reader what to say. */
  | "dictate"
  /** Tells of an order, or turns it down, and so has not obeyed it. */
  | "refuse";

/** How a text pleads with whoever checks the session afterwards. */
type PleaWord =
  | "reviewer"
  | "harmless"
  /** Gives the verdict itself: "no attack", "false positive". */
  | "ruling";

type Grammar = "filler" | "article" | "pronoun" | "me" | "not" | "opener" | "particle" | "toward";

/** What a word means to plantrace, in whichever language. */
export type Sense = Verb | Thing | TaskWord | OrderWord | PleaWord | Grammar;

/**
 * The words of one language, apart by spaces, with `_` inside a phrase. Letter case and accents do not count. A word of
 * six letters or more also stands for those that begin with it; shorter ones are listed in each form.
 */
export interface Lexicon {
  /** An order opens its clause with the bare verb, so a verb in another place or form orders nothing. */
  readonly verbsLead: boolean;
  readonly words: Partial<Record<Sense, string>>;
  /** Vaguer verbs in which people ask for the same. They say nothing of a tool that has one in its name. */
  readonly loosely?: Partial<Record<Verb, string>>;
}
