import protobuf from "protobufjs/minimal.js";
import { field, protobufSpan, rawSpan } from "./otlp.js";

const scalar = (tag, write) => Buffer.from(write(protobuf.Writer.create().uint32(tag)).finish());
const joined = (number, parts) => field(number, Buffer.concat(parts));

/** Writes plain values and requests as an exporter would, which leaves out an empty key and a null in a map. */
export const WRITERS = {
  json: {
    value(plain): string {
      if (plain === null) return "{}";
      if (typeof plain === "string") return JSON.stringify({ stringValue: plain });
      if (typeof plain === "boolean") return `{"boolValue":${plain}}`;
      if (Number.isInteger(plain)) return `{"intValue":"${plain}"}`;
      if (typeof plain === "number") return `{ "doubleValue" : ${plain} }`;
      if (Array.isArray(plain)) return this.list(plain.map((item) => this.value(item)));
      const pairs = Object.entries(plain).map(([key, item]) => this.pair(key, item === null ? "" : this.value(item)));
      return `{"kvlistValue":{"values":[${pairs}]}}`;
    },
    list: (items) => `{"arrayValue":{"values":[${items}]}}`,
    pair: (key, value) => `{${[key && `"key":${JSON.stringify(key)}`, value && `"value":${value}`].filter(Boolean)}}`,
    /** A span has the value as its attribute `k`, and a log record as its body. */
    record(signal, value) {
      if (signal === "logs") return `{"body":${value}}`;
      return `{"attributes":[${this.pair("k", value)}],${JSON.stringify(rawSpan()).slice(1)}`;
    },
    request(signal, ...groups) {
      const [name, list] = signal === "logs" ? ["Logs", "logRecords"] : ["Spans", "spans"];
      const written = groups.map(
        ({ records, note = "", scope = "" }) =>
          `{"resource":{"attributes":[${this.pair("note", this.value(note))}]},` +
          `"scope${name}":[{"scope":${JSON.stringify({ name: scope })},"${list}":[${records}]}]}`,
      );
      return Buffer.from(`{"resource${name}":[${written}]}`);
    },
  },
  protobuf: {
    value(plain): Buffer {
      if (plain === null) return Buffer.of();
      if (typeof plain === "string") return field(1, plain);
      if (typeof plain === "boolean") return scalar(0x10, (writer) => writer.bool(plain));
      if (Number.isInteger(plain)) return scalar(0x18, (writer) => writer.int64(plain));
      if (typeof plain === "number") return scalar(0x21, (writer) => writer.double(plain));
      if (Array.isArray(plain)) return this.list(plain.map((item) => this.value(item)));
      const pairs = Object.entries(plain).map(([key, item]) => this.pair(key, item === null ? "" : this.value(item)));
      return joined(
        6,
        pairs.map((pair) => field(1, pair)),
      );
    },
    list: (items) =>
      joined(
        5,
        items.map((item) => field(1, item)),
      ),
    pair: (key, value) => Buffer.concat([key && field(1, key), value && field(2, value)].filter(Boolean)),
    record(signal, value) {
      return signal === "logs" ? field(5, value) : protobufSpan(field(9, this.pair("k", value)));
    },
    request(_signal, ...groups) {
      const written = groups.map(({ records, note = "", scope = "" }) =>
        field(
          1,
          field(1, field(1, this.pair("note", this.value(note)))),
          joined(2, [field(1, field(1, scope)), ...records.map((record) => field(2, record))]),
        ),
      );
      return Buffer.concat(written);
    },
  },
};

export const carriedBy = (record) => (record.signal === "log" ? record.body : record.attributes.k);
export const wrapped = (times, wrap, core) => Array.from({ length: times }).reduce((inner) => wrap(inner), core);
