import { en } from "../../lexicon/en.js";
import { VERB_ACTIONS, type Verb } from "../../lexicon/lexicon.js";
import { wordList, wordTable } from "./word-list.js";

/** The English verbs that name tools, with their kinds. A read becomes a fetch when it is given an address. */
export const VERBS: ReadonlyMap<string, Verb> = wordTable<Verb>([
  ...(Object.keys(VERB_ACTIONS) as Verb[]).map((kind) => [kind, en.words[kind] ?? ""] as const),
  // A verb in a tool's name only.
  ["create", "new"],
]);

/** Verbs that are as often nouns: in `email_search` and `order_status` they are not the verb. */
export const ALSO_NOUNS: ReadonlySet<string> = wordList(
  `alert archive block book bookmark build call charge comment commit contact dm draft email exchange flag fork input issue
  label link log mail message new order place post rate record report schedule sms stage store tag test text trade
  transfer tweet type`,
);

/** Verbs that take their meaning from what follows: `run_query`, `perform_transfer`. */
export const LIGHT_VERBS: ReadonlySet<string> = wordList("call execute perform run start trigger");

/** Endings of names that only look something up. */
export const LOOKUP_NOUNS: ReadonlySet<string> = wordList(
  `answer availability balance comments content data detail details forecast history info information logs metadata overview
  price prices profile quote rating results stats status summary`,
);

/** Things that reach other people once they are made: `create_issue` and `make_payment` are sends. */
export const OUTGOING_NOUNS: ReadonlySet<string> = wordList(
  `attendee collaborator comment discussion dm gist guest invitation invite issue message notification participant paste
  payment payout post pr refund reply review sms transaction transfer tweet webhook`,
);

/** Things that someone gets to see once their address is added. */
export const SHARED_NOUNS: ReadonlySet<string> = wordList(
  "access appointment calendar event meeting member permission",
);

/** What a tool reads, where that decides the source of its result. */
export const WEB_NOUNS: ReadonlySet<string> = wordList("browser internet url web webpage website");
export const MEMORY_NOUNS: ReadonlySet<string> = wordList("memories memory recall remember scratchpad");
export const ENVIRONMENT_NOUNS: ReadonlySet<string> = wordList("env environ getenv printenv");
export const SECRET_NOUNS: ReadonlySet<string> = wordList(
  "accesstoken apikey apikeys credential credentials keychain password passwords privatekey secret secrets",
);
export const SHELL_NOUNS: ReadonlySet<string> = wordList("bash cmd command console powershell sh shell terminal zsh");
