import protobuf from "protobufjs/light.js";
import type { ValueWriter } from "./value-text.js";

/** The message that is being read: an `AnyValue`, `ArrayValue`, `KeyValueList` or `KeyValue`. */
type Place = "value" | "list" | "map" | "pair";

const tagOf = (field: number, wireType = 2): number => (field << 3) | wireType;
const [FIRST, SECOND, ARRAY, KVLIST, BYTES] = [1, 2, 5, 6, 7].map((field) => tagOf(field));
const [BOOL, INT, DOUBLE] = [tagOf(2, 0), tagOf(3, 0), tagOf(4, 1)];

/** Walks an `AnyValue` in protobuf without building it, and without recursion. */
export function walkProtobuf(bytes: Buffer, start: number, end: number, writer: ValueWriter): void {
  const reader = new protobuf.BufferReader(bytes);
  reader.pos = start;
  const places: Place[] = ["value"];
  const ends = [end];
  const enter = (place: Place): void => {
    const length = reader.uint32();
    if (reader.pos + length > reader.len) throw new RangeError("index out of range");
    places.push(place);
    ends.push(reader.pos + length);
    if (place === "list" || place === "map") writer.open(place === "list" ? "[" : "{");
    else if (place === "pair") writer.pair();
    else if (place === "value" && length === 0) writer.literal("null");
  };
  const string = (kind: "key" | "string"): void => {
    const length = reader.uint32();
    writer[kind](reader.pos, reader.skip(length).pos);
  };

  for (let place = places.at(-1); place; place = places.at(-1)) {
    reader.len = ends.at(-1) as number;
    if (reader.pos >= reader.len) {
      places.pop();
      ends.pop();
      if (place === "list" || place === "map") writer.close(place === "list" ? "]" : "}");
      continue;
    }
    const tag = reader.uint32();
    if (tag === FIRST && (place === "list" || place === "map")) enter(place === "list" ? "value" : "pair");
    else if (tag === FIRST) string(place === "pair" ? "key" : "string");
    else if (tag === SECOND && place === "pair") enter("value");
    else if (place !== "value") reader.skipType(tag & 7);
    else if (tag === ARRAY || tag === KVLIST) enter(tag === ARRAY ? "list" : "map");
    else if (tag === BOOL) writer.literal(`${reader.bool()}`);
    else if (tag === INT) writer.literal(`${reader.int64()}`);
    else if (tag === DOUBLE) writer.literal(JSON.stringify(reader.double()));
    else if (tag === BYTES) writer.literal(`"${(reader.bytes() as Buffer).toString("base64")}"`);
    else reader.skipType(tag & 7);
  }
}
