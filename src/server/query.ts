import { z } from "zod";
import { ALERT_STATES } from "../model/alert.js";
import { SEVERITIES, VERDICTS } from "../model/grades.js";
import { InputError } from "../model/input-error.js";
import { RULE_IDS } from "../model/rule-ids.js";

const MAX_LIMIT = 500;
const MAX_NOTE = 4000;

const time = z
  .union([z.iso.datetime({ offset: true }), z.iso.date()], "expected a time such as 2026-12-01T09:30:00Z")
  .transform((text) => new Date(text).toISOString());

const filters = {
  agent: z.string(),
  user: z.string().trim(),
  host: z.string().trim(),
  rule: z.enum(RULE_IDS),
  severity: z.enum(SEVERITIES),
  since: time,
  until: time,
  limit: z.coerce.number().int().min(1).max(MAX_LIMIT),
  cursor: z.string(),
};

const states = z
  .string()
  .transform((list) => list.split(","))
  .pipe(z.array(z.enum(ALERT_STATES)));

// Strict, since a misspelt filter that matched everything would pass for an answer.
export const ALERT_QUERY = z.strictObject({ ...filters, state: states }).partial();
export const SESSION_QUERY = z
  .strictObject({ ...filters, verdict: z.enum(VERDICTS), alert: z.stringbool(), target: z.string().trim() })
  .partial();
export const TRIAGE = z.strictObject({ state: z.enum(ALERT_STATES), note: z.string().max(MAX_NOTE).default("") });

export function parsed<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path: [key], message }) => (key ? `${String(key)}: ${message}` : message));
  throw new InputError(faults.join("; "));
}
