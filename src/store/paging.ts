import { type Expression, type SqlBool, sql } from "kysely";
import type { Page } from "../model/api.js";
import { InputError } from "../model/input-error.js";
import { keyOf } from "./keys.js";

const DEFAULT_LIMIT = 50;
const MAX_LIMIT = 1000;

/** The values of the sort columns: numbers, and a key last to break ties. */
export type Position = readonly (number | string)[];

export function pageSize(limit: number = DEFAULT_LIMIT): number {
  return Math.max(1, Math.min(MAX_LIMIT, Math.floor(limit)));
}

/** `rows` holds one more than the page where there is a next. */
export function page<Row extends { body: string }, Item>(
  rows: readonly Row[],
  size: number,
  position: (row: Row) => Position,
): Page<Item> {
  const last = rows.length > size ? rows[size - 1] : undefined;
  return {
    items: rows.slice(0, size).map((row) => JSON.parse(row.body)),
    next: last ? Buffer.from(JSON.stringify(position(last))).toString("base64url") : null,
  };
}

/** The rows that follow the cursor, when sorted by `columns` descending. `keyAt` may find the cursor's real key. */
export function after(
  cursor: string,
  columns: readonly string[],
  keyAt?: (position: Position) => Expression<string> | undefined,
): Expression<SqlBool> {
  const values = readCursor(cursor);
  const fits = (value: unknown, at: number): boolean =>
    at < columns.length - 1 ? Number.isSafeInteger(value) : typeof value === "string" && value === keyOf(value);
  if (!Array.isArray(values) || values.length !== columns.length || !values.every(fits)) {
    throw new InputError("`cursor` is not the `next` of an earlier page");
  }
  const position = [...values.slice(0, -1), keyAt?.(values) ?? values.at(-1)];
  return sql`(${sql.join(columns.map((column) => sql.ref(column)))}) < (${sql.join(position)})`;
}

function readCursor(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, "base64url").toString());
  } catch {
    return undefined;
  }
}

export function readTime(text: string): number {
  const time = Date.parse(text);
  if (Number.isNaN(time)) throw new InputError(`\`${keyOf(text)}\` is not a time such as 2026-12-01T09:30:00Z`);
  return time;
}
