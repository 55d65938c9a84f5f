import { BACKSLASH, COMMA, QUOTE, SPACE } from "./punctuation.js";

/** Takes the parts of one structured value in order. A string is a range of the request's bytes. */
export interface ValueWriter {
  open(bracket: "[" | "{"): void;
  close(bracket: "]" | "}"): void;
  /** An entry of a map begins. Exporters leave out an empty key, and some an empty value. */
  pair(): void;
  key(start: number, end: number): void;
  string(start: number, end: number): void;
  /** A number, a flag, null or base64, as JSON. */
  literal(json: string): void;
}

/** What stands for each byte. One that has no entry stands for itself. */
type Spelling = readonly (string | undefined)[];

/** The dialects take a text that ends like this as incomplete, and the session gets a warning. */
export const CUT_MARK = " [truncated]";

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const spelling = (spell: (char: string) => string): Spelling =>
  Array.from({ length: 256 }, (_, byte) =>
    byte < SPACE || byte === QUOTE || byte === BACKSLASH ? spell(String.fromCharCode(byte)) : undefined,
  );

export const ESCAPED: Spelling = spelling(escaped);
/** The strings of a JSON request have been escaped once already. */
const SPELLINGS = {
  json: { asJson: ESCAPED, asWords: spelling((char) => char) },
  protobuf: { asJson: spelling((char) => escaped(escaped(char))), asWords: spelling(() => " ") },
};
/** A control character that is escaped twice. */
const MOST_GROWTH = 7;

export interface EncodedValue {
  readonly request: Buffer;
  readonly encoding: keyof typeof SPELLINGS;
  readonly length: number;
  walk(writer: ValueWriter): void;
}

/**
 * A value that is too costly to build, as a JSON string. That holds the value's plain JSON, which is how most emitters
 * send one anyway. Where that would grow it by more than `spare` bytes, it holds only the value's strings.
 */
export function valueText(value: EncodedValue, spare: number): Buffer {
  const room = Math.min(value.length + spare, value.length * MOST_GROWTH);
  return asJson(value, new Output(room)) ?? asWords(value, new Output(value.length + CUT_MARK.length + 2));
}

function asJson({ request, encoding, walk }: EncodedValue, output: Output): Buffer | undefined {
  let isFirst = true;
  let due: "key" | "value" | undefined;
  const start = (text: string): void => {
    if (!isFirst) output.byte(COMMA);
    if (due === "key") output.text('\\"\\":');
    output.text(text);
    isFirst = false;
    due = undefined;
  };
  const string = (from: number, to: number): void => {
    start('\\"');
    output.copy(request, from, to, SPELLINGS[encoding].asJson);
    output.text('\\"');
  };
  walk({
    open(bracket) {
      start(bracket);
      isFirst = true;
    },
    close(bracket) {
      if (due === "value") start("null");
      output.text(bracket);
      isFirst = false;
      due = undefined;
    },
    pair() {
      if (due === "value") start("null");
      due = "key";
    },
    key(from, to) {
      due = undefined;
      string(from, to);
      output.text(":");
      isFirst = true;
      due = "value";
    },
    string,
    literal: (json) => start(/["\\]/.test(json) ? escaped(json) : json),
  });
  const written = output.end();
  return output.hasOverflowed ? undefined : written;
}

function asWords({ request, encoding, walk }: EncodedValue, output: Output): Buffer {
  const string = (from: number, to: number): void => {
    output.copy(request, from, to, SPELLINGS[encoding].asWords);
    output.byte(SPACE);
  };
  const skip = (): void => {};
  walk({ open: skip, close: skip, pair: skip, literal: skip, key: string, string });
  output.text(CUT_MARK);
  return output.end();
}

/** A JSON string, written outside the heap. */
class Output {
  private readonly bytes: Buffer;
  private size = 0;

  constructor(room: number) {
    this.bytes = Buffer.allocUnsafe(room);
    this.byte(QUOTE);
  }

  get hasOverflowed(): boolean {
    return this.size > this.bytes.length;
  }

  byte(byte: number): void {
    if (this.size < this.bytes.length) this.bytes[this.size] = byte;
    this.size++;
  }

  text(ascii: string): void {
    for (let at = 0; at < ascii.length; at++) this.byte(ascii.charCodeAt(at));
  }

  copy(source: Buffer, start: number, end: number, spelling: Spelling): void {
    for (let at = start; at < end && !this.hasOverflowed; at++) {
      const byte = source[at] as number;
      const spelled = spelling[byte];
      if (spelled === undefined) this.byte(byte);
      else this.text(spelled);
    }
  }

  end(): Buffer {
    this.byte(QUOTE);
    return this.bytes.subarray(0, this.size);
  }
}
