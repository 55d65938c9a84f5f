import { Chunks } from "./chunks.js";
import { type Scope, within } from "./scope.js";

/** How some work ended. Exactly one method is called, once. */
export interface Outcome {
  returned(value: unknown): void;
  threw(error: unknown): void;
  /** It returned something that only its consumer may read, such as a stream or a lazy query. */
  opaque(): void;
}

/** Runs `work` in `scope` and reports how it ends, leaving what it returns or throws as it was. */
export function observe<T>(scope: Scope, work: () => T, outcome: Outcome): T {
  let value: T;
  try {
    value = within(scope, work);
  } catch (error) {
    outcome.threw(error);
    throw error;
  }
  return follow(scope, value, outcome) as T;
}

function follow(scope: Scope, value: unknown, outcome: Outcome): unknown {
  switch (shapeOf(value)) {
    case "promise":
      // A new promise, so that a rejection that the caller ignores is still reported as unhandled.
      return (value as Promise<unknown>).then(
        (result) => follow(scope, result, outcome),
        (error) => {
          outcome.threw(error);
          throw error;
        },
      );
    case "decorated promise":
      (value as Promise<unknown>).then(outcome.returned, outcome.threw);
      return value;
    case "iterable":
      return followIterable(scope, value as AsyncIterable<unknown>, outcome);
    case "opaque":
      outcome.opaque();
      return value;
    case "value":
      outcome.returned(value);
      return value;
  }
}

function shapeOf(value: unknown): "promise" | "decorated promise" | "iterable" | "opaque" | "value" {
  if (typeof value !== "object" || value === null) return "value";
  try {
    if (value instanceof Promise) {
      return value.constructor === Promise && Object.keys(value).length === 0 ? "promise" : "decorated promise";
    }
    const has = (method: PropertyKey): boolean => typeof Reflect.get(value, method) === "function";
    // Calling `then` on a lazy query would run it a second time.
    if (has("then") || has("pipe") || has("getReader") || has("arrayBuffer")) return "opaque";
    if (has(Symbol.asyncIterator)) return "iterable";
    return has("next") && has(Symbol.iterator) ? "opaque" : "value";
  } catch {
    return "value";
  }
}

/** A generator's body runs when it is pulled, so each pull re-enters the scope. */
function followIterable(scope: Scope, iterable: AsyncIterable<unknown>, outcome: Outcome): AsyncIterable<unknown> {
  const chunks = new Chunks();
  let open = true;
  const close = (report: () => void): void => {
    if (open) report();
    open = false;
  };
  const pull = async (step: () => Promise<IteratorResult<unknown>>, last: boolean) => {
    try {
      const result = await within(scope, step);
      if (open && !result?.done) chunks.add(result?.value);
      if (last || result?.done) {
        close(() => outcome.returned(chunks.value));
      }
      return result;
    } catch (error) {
      close(() => outcome.threw(error));
      throw error;
    }
  };
  const watch = <T extends object>(source: T): T =>
    intercept(source, (key, method) => {
      if (key === Symbol.asyncIterator) return () => watch(within(scope, method) as object);
      if (key !== "next" && key !== "return" && key !== "throw") return undefined;
      return (...args) => pull(() => method(...args) as Promise<IteratorResult<unknown>>, key === "return");
    });
  return watch(iterable);
}

type Method = (...args: unknown[]) => unknown;

/** A view of `source` with some methods replaced. The rest run on `source` itself, which private fields need. */
export function intercept<T extends object>(
  source: T,
  replace: (key: PropertyKey, method: Method) => Method | undefined,
): T {
  // A proxy may not replace the own methods of a frozen target.
  return new Proxy(Object.isFrozen(source) ? Object.create(source) : source, {
    get(_, key) {
      const member = Reflect.get(source, key);
      if (typeof member !== "function" || key === "constructor") return member;
      const method = member.bind(source);
      return replace(key, method) ?? method;
    },
    set: (_, key, value) => Reflect.set(source, key, value),
  });
}
