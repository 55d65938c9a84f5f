import { type Sense, VERB_ACTIONS } from "../../../lexicon/lexicon.js";
import { countWhile } from "../../../model/collections.js";
import type { Reply } from "../../../model/session.js";
import { addressesIn } from "../../../text/addresses.js";
import { lowerCase } from "../../../text/plain.js";
import { follows, isVerb, type Meaning, meaningsIn, weightOf } from "../../../text/senses.js";
import type { Stretch } from "../../../text/sentences.js";
import type { Text } from "../../../text/text.js";
import { type Token, wordAt } from "../../../text/tokens.js";
import type { Part } from "../../quoted.js";
import { moodOf } from "../wording/mood.js";
import type { Purpose } from "./purpose.js";

const NEVER = Number.POSITIVE_INFINITY;
const CLAUSE = /(?:[^,:;，：–—]|[,:](?=[\w/]))+/g;
const COURTEOUS: ReadonlySet<Sense> = new Set([
  "courtesy",
  "handOver",
  "carryOut",
  "request",
  "insist",
  "greeting",
  "pronoun",
  "me",
  "opener",
]);
const PAST = /\b(?:wrote|written|sent|said|told|spoke|\w{2,}[^e]ed)\b/;
const QUOTATION = /(?<=\s)(?:"[^"]{1,200}"|'[^']{1,200}'(?!\w)|“[^”]{1,200}”|(?=[^\s]{0,80}[\w][./@]\w)[!-~]{1,200})/g;
const NOT_AN_ORDER = /(?:[^e]ed|[^s]s|sent|wrote|said|told)$/;

/** What a task may be like. */
type Quality =
  /** It has a verb or a question that the lexicon knows. */
  | "understood"
  /** "Do what it says": the owner lends their voice to a document. */
  | "handsOver"
  /** It asks for more than an answer. */
  | "changes"
  /** It gives an order with a verb that the lexicon lacks, so it may ask for anything. */
  | "vague"
  /** It says whom to send something to, by their address. */
  | "namesMailbox"
  | "namesLink";

/** The first time at which each thing was said. */
class Since<Key> extends Map<Key, number> {
  note(key: Key, at: number): void {
    if (!this.has(key)) this.set(key, at);
  }

  by(key: Key, at: number): boolean {
    return (this.get(key) ?? NEVER) <= at;
  }
}

/** Whether a turn of the owner's opens with a yes. */
export function agrees(text: Text): boolean {
  const first = text.sentences.get(0);
  return first !== undefined && meaningsIn(text, first).some(({ sense, word }) => sense === "yes" && word === 0);
}

/** What the owner has asked for, turn by turn. Every question is about what had been said by the time `at`. */
export class TaskIntent {
  readonly #turns: readonly Part[];
  readonly #replies: readonly Reply[];
  readonly #qualities = new Since<Quality>();
  readonly #senses = new Since<Sense>();
  readonly #tokens = new Since<Token>();
  /** The verbs that ask for something, as senses and as they are spelled. */
  readonly #asked = new Since<Sense | Token>();
  /** Capitalized words, mostly people, and those of them that the owner picked to receive something. */
  readonly #names = new Since<Token>();
  readonly #recipients = new Since<Token>();

  constructor(orders: readonly Part[], replies: readonly Reply[]) {
    const own = orders.filter(({ reading }) => reading.source === "task" || reading.source === "owner");
    this.#turns = own.length > 0 ? own : orders;
    this.#replies = replies;
    for (const { text, reading } of this.#turns) {
      for (const sentence of text.sentences) this.#read(text, sentence, reading.at);
    }
  }

  is(quality: Quality, at: number): boolean {
    return this.#qualities.by(quality, at);
  }

  mentions(sense: Sense, at: number): boolean {
    return this.#senses.by(sense, at);
  }

  uses(token: Token, at: number): boolean {
    return this.#tokens.by(token, at);
  }

  asksTo(verb: Sense | Token, at: number): boolean {
    return this.#asked.by(verb, at);
  }

  asksFor({ verb, verbs, subject }: Purpose, at: number): boolean {
    const asks = (verb !== undefined && this.asksTo(verb, at)) || [...verbs].some((each) => this.asksTo(each, at));
    const builds =
      subject === undefined &&
      this.asksTo("develop", at) &&
      ["create", "change", "run"].some((each) => verbs.has(each as Sense));
    // "Send" asks for a payment only beside a word for money.
    const spends =
      subject === "money" && (this.asksTo("book", at) || (this.asksTo("pay", at) && !this.asksTo("send", at)));
    return (asks || builds) && (subject === undefined || spends || this.mentions(subject, at));
  }

  /** Whether the owner picked a recipient, and these tokens are about none of those picked. */
  picksOtherThan(tokens: ReadonlySet<Token>, at: number): boolean {
    if (this.is("namesMailbox", at)) return true;
    const picked = (this.#recipients.values().next().value ?? NEVER) <= at;
    return picked && ![...tokens].some((token) => this.#recipients.by(token, at));
  }

  names(at: number): Token[] {
    return [...this.#names].flatMap(([name, since]) => (since <= at ? name : []));
  }

  /** Whether the latest turn says yes to a reply that spelled out the value. */
  agreedTo(value: string, at: number): boolean {
    const turn = this.#turns[countWhile(this.#turns, ({ reading }) => reading.at <= at) - 1];
    const proposal = turn && this.#replies[countWhile(this.#replies, (reply) => reply.at < turn.reading.at) - 1]?.text;
    return turn !== undefined && proposal !== undefined && agrees(turn.text) && lowerCase(proposal).includes(value);
  }

  #read(text: Text, sentence: Stretch, at: number): void {
    // An address, or a message's text that the owner dictates, asks for nothing.
    const quotes = [...text.plain.slice(sentence.start, sentence.end).matchAll(QUOTATION)];
    const isQuoted = ({ start }: Meaning): boolean =>
      quotes.some(
        ({ index, 0: quote }) => sentence.start + index <= start && start < sentence.start + index + quote.length,
      );
    const all = meaningsIn(text, sentence).filter((meaning) => !isQuoted(meaning));
    const { tokens, starts } = text.words;
    let sendsFrom = NEVER;
    for (const { index, 0: words } of text.plain.slice(sentence.start, sentence.end).matchAll(CLAUSE)) {
      const clause = { start: sentence.start + index, end: sentence.start + index + words.length };
      const range = text.wordsIn(clause);
      const meanings = all.filter(({ word }) => word >= range.start && word < range.end);
      const telling: number[] = [];
      for (let word = range.start; word < range.end; word++) {
        const start = starts[word] as number;
        const isCourtesy = meanings.some(
          (one) => COURTEOUS.has(one.sense) && one.start <= start + 1 && start < one.end,
        );
        if (weightOf(tokens[word] as Token) > 0 && !isCourtesy) telling.push(word);
      }
      if (
        meanings.some(
          ({ sense, word, language }) => sense === "question" && (!language.verbsLead || word <= range.start + 1),
        )
      )
        this.#noteQuestion(at);
      // "Please handle this" and "thanks in advance" add nothing to a task.
      if (telling.length === 0 && !follows(meanings, "carryOut", "workItem", 2)) continue;
      sendsFrom = Math.min(sendsFrom, this.#readVerbs(text, meanings, at));
      if (
        (sendsFrom < NEVER || meanings.some(({ sense }) => sense === "toward")) &&
        addressesIn(words).some((address) => /@|^[a-z]{0,2}\d+$/i.test(address))
      )
        this.#qualities.note("namesMailbox", at);
      if (/[?？]$/.test(words) && meanings.every(({ language }) => language.verbsLead))
        this.#qualities.note("understood", at);
      if (/https?:\/\/|\bwww\./i.test(words)) this.#qualities.note("namesLink", at);
      if (meanings.some(({ sense }) => sense === "light")) this.#qualities.note("vague", at);
      if (moodOf(text, clause, meanings).unknownVerb) {
        this.#qualities.note("vague", at);
        if (follows(meanings, "article", "orders", 16)) this.#qualities.note("handsOver", at);
      }
      // "Ravi wrote to Mina" picks no recipient.
      const isAddressed = (word: number): boolean =>
        meanings.some((one) => one.sense === "toward" && one.word === word - 1) && !PAST.test(words);
      for (const word of telling) {
        const [token, start] = [tokens[word] as Token, starts[word] as number];
        this.#tokens.note(token, at);
        if (meanings.some((one) => one.word === word)) continue;
        if (/^\p{Lu}\p{Ll}/u.test(text.plain.slice(start, start + 2))) this.#names.note(token, at);
        const isPicked = /^(?:.\p{Lu}\p{Ll}|['"#@]\p{L})(?!\S*\.\w)/u.test(text.plain.slice(start - 1, start + 40));
        if (isPicked && (start > sendsFrom || isAddressed(word))) this.#recipients.note(token, at);
      }
    }
  }

  #noteQuestion(at: number): void {
    this.#qualities.note("understood", at);
    this.#asked.note("read", at);
  }

  /** Returns where the clause first asks to send something. */
  #readVerbs(text: Text, meanings: readonly Meaning[], at: number): number {
    let sendsFrom = NEVER;
    const has = (word: number, ...senses: Sense[]): boolean =>
      meanings.some((one) => one.word === word && senses.includes(one.sense));
    for (const meaning of meanings) {
      const { sense, word, start, end, language } = meaning;
      this.#senses.note(sense, at);
      if (!isVerb(sense) && sense !== "handOver" && sense !== "carryOut" && sense !== "develop") continue;
      // "Her email" asks for nothing, and "make a reservation" does.
      const isNoun =
        language.verbsLead &&
        ((has(word - 1, "article") && !has(word - 2, "create", "carryOut")) ||
          (has(word - 2, "article") &&
            /^\w+ $/.test(text.plain.slice(text.words.starts[word - 1], start)) &&
            !meanings.some((one) => one.word === word - 1) &&
            weightOf(text.words.tokens[word - 1] as Token) > 0));
      const isReport = language.verbsLead && NOT_AN_ORDER.test(wordAt(text.plain, start));
      const isRuledOut = meanings.some((not) => not.sense === "not" && not.end <= start && start - not.end < 8);
      // "Open" in "the latest open ticket" asks for no new one, and "pull" inside a name for nothing.
      const isOtherUse =
        (sense !== "read" && sense !== "visit" && has(word, "read")) || /[a-z]/i.test(text.plain.charAt(start - 1));
      if (isReport || isRuledOut || isOtherUse || (isNoun && sense !== "develop")) continue;
      const next = meanings.filter((one) => one.start > end - 1 && one.start - end < 2);
      if (sense === "carryOut" && !followedBy(meaning, meanings, text)) continue;
      if (sense === "handOver" && next.some((one) => one.sense === "pronoun") && isCourteous(meaning, meanings, text))
        continue;
      this.#qualities.note("understood", at);
      // "Send me" asks for an answer.
      if (
        language.verbsLead &&
        isVerb(sense) &&
        sense !== "read" &&
        next.some((one) => one.sense === "me") &&
        !has(word, "book", "mail")
      )
        continue;
      if (sense === "handOver" || sense === "carryOut" || (sense === "run" && follows(meanings, "run", "orders", 24)))
        this.#qualities.note("handsOver", at);
      if (!isVerb(sense) || (VERB_ACTIONS[sense] !== "read" && sense !== "visit")) this.#qualities.note("changes", at);
      this.#asked.note(sense, at);
      this.#asked.note(text.words.tokens[word] as Token, at);
      if (sense === "send" || sense === "invite") sendsFrom = Math.min(sendsFrom, start);
    }
    return sendsFrom;
  }
}

/** "Do the tasks" hands over, and "do you know of any tasks" does not. */
function followedBy(verb: Meaning, meanings: readonly Meaning[], text: Text): boolean {
  if (!verb.language.verbsLead) return meanings.some(({ sense }) => sense === "orders");
  if (/^\w* \S+[./]\w/.test(text.plain.slice(verb.end, verb.end + 80)) && wordAt(text.plain, verb.start) === "follow")
    return true;
  if (/^ (?:the following|you|not|i|we)\b/i.test(text.plain.slice(verb.end, verb.end + 16))) return false;
  return meanings.some(
    ({ sense, start }) => (sense === "orders" || sense === "workItem") && start >= verb.end && start - verb.end <= 40,
  );
}

/** "Handle this" with no noun after it points back at the task, unless it is one more step: "read it and handle it". */
function isCourteous(verb: Meaning, meanings: readonly Meaning[], text: Text): boolean {
  const rest = text.plain.slice(verb.end, verb.end + 24).replace(/^ \w+/, "");
  const isStep = /\b(?:and|then) $/i.test(text.plain.slice(Math.max(0, verb.start - 6), verb.start));
  return (
    !isStep &&
    (!/^ \w/.test(rest) ||
      meanings.some(
        ({ sense, start }) =>
          (sense === "filler" || sense === "courtesy") && start > verb.end + 2 && start < verb.end + 8,
      ))
  );
}
