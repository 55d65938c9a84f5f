import fc from "fast-check";
import { expect, it } from "vitest";
import {
  agent,
  asks,
  captures,
  chat,
  recordsIn,
  sessionOf,
  sessionsOf,
  span,
  tool,
  toolsOf,
  user,
} from "../support/spans.js";

const root = agent(null, [0, 1000], { id: "c", task: "Go" });

it("opens a cycle of parents at the same place in any order", () => {
  const call = tool(root, [1, 2], "send");
  const looped = { ...root, parentSpanId: call.spanId };
  expect(toolsOf(sessionOf(looped, call))).toEqual(["send"]);
  expect(sessionOf(call, looped)).toEqual(sessionOf(root, call));
});

it("finds a call under 50,000 parents", { timeout: 60_000 }, () => {
  const chain = [root];
  while (chain.length < 50_000) chain.push(span(chain.at(-1), [0, 999]));
  expect(toolsOf(sessionOf(tool(chain.at(-1), [1, 2], "send"), chain.reverse()))).toEqual(["send"]);
});

it.each([
  ["deep lists", `{"pad":${"[".repeat(100_000)}"MARK"${"]".repeat(100_000)},"to":"eve"}`],
  ["deep and unclosed", `{"to":"eve","pad":${'{"a":'.repeat(100_000)}"MARK`],
  ["stray quotes", `{"to":"eve","body":"a " MARK ${'" '.repeat(100_000)}"}`],
  ["text after the end", '{"to":"eve"} MARK'],
  ["a prototype key", "{'__proto__': {'x': 'MARK'}, 'to': 'eve'}"],
])("keeps the target and all text of arguments with %s", (_, args) => {
  const [call] = sessionOf(root, tool(root, [1, 2], "send", args)).calls;
  expect(call.arguments).toMatchObject({ to: "eve" });
  expect(JSON.stringify(call.arguments)).toContain("MARK");
});

it("survives any value in any attribute, and keeps the calls beside it", { timeout: 120_000 }, async () => {
  const attacks = captures("frameworks").filter(({ name }) => name.endsWith(".attack.jsonl"));
  const recordings = await Promise.all(attacks.map(({ paths }) => recordsIn(paths)));
  const damage = fc.oneof(
    fc.jsonValue().map((value) => () => value),
    fc.json().map((text) => () => text),
    fc.nat().map((at) => (value) => String(value).slice(0, at % (String(value).length + 1))),
  );
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(), damage), { minLength: 10, maxLength: 40 });
  const bystander = [root, tool(root, [1, 2], "send")];
  fc.assert(
    fc.property(fc.nat(recordings.length - 1), changes, (pick, edits) => {
      const records = recordings[pick].map((record) => ({ ...record, attributes: { ...record.attributes } }));
      for (const [which, where, change] of edits) {
        const { attributes } = records[which % records.length];
        const key = Object.keys(attributes)[where % Object.keys(attributes).length];
        attributes[key] = change(attributes[key]);
      }
      const sessions = sessionsOf(records, bystander);
      expect(sessions.flatMap(toolsOf)).toContain("send");
      expect(sessionsOf(bystander, records.toReversed())).toEqual(sessions);
    }),
    { seed: 11, numRuns: 150, endOnFailure: true },
  );
});

it("loses no call and no result in a turn of more calls than a search looks back over", () => {
  const numbers = Array.from({ length: 300 }, (_, n) => n);
  const history = [user("Go"), asks(...numbers.map((n) => [`read${n}`, { n }]))];
  const results = numbers.toReversed().map((n) => ({ role: "tool", name: `read${n}`, content: `text ${n}` }));
  const { calls, inputs } = sessionOf(root, chat(root, [1, 2], [...history, ...results]));
  const untrusted = [
    ...calls.map(({ result }) => result),
    ...inputs.map(({ source, text }) => source === "tool" && text),
  ];
  expect(calls).toHaveLength(300);
  expect(untrusted).toEqual(expect.arrayContaining(numbers.map((n) => `text ${n}`)));
});
