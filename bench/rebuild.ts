// How the cost of rebuilding sessions grows: the CPU time for ten times the input, over that for the input.
import { rebuildSessions } from "../src/session/sessions.js";
import { agent, answer, asks, chat, input, log, span, tool, user } from "../test/support/spans.js";

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const idOf = (index: number): string => `call_x7Kq${index}Zp9`;
const root = agent(null, [0, 1e9], { id: "c", task: "Go" });

const SHAPES = {
  "calls in a row": (count) =>
    times(count, (i) => tool(root, [i * 5, i * 5 + 3], "read", { i }, `text ${i}`, { "plantrace.seq": i })),
  "calls at once": (count) =>
    times(count, (i) => tool(root, [1, 9], "read", { key: `value-number-${i}` }, `value-number-${i + 1}`)),
  "calls inside each other": (count) => {
    let parent = root;
    return times(count, (i) => (parent = tool(parent, [i, 1e8 - i], "read", { i })));
  },
  "calls in history, with spans": (count) =>
    times(count, (i) => [
      chat(root, [i * 9, i * 9 + 2], [answer(`text ${i - 1}`)], [asks(["read", { i }])]),
      tool(root, [i * 9 + 4, i * 9 + 6], "read", { i }, `text ${i}`),
    ]).flat(),
  "one turn of calls": (count) => {
    const history = [
      user("Go"),
      asks(...times(count, (i) => ["read", { i }, idOf(i)])),
      ...times(count, (i) => answer("ok", idOf(count - 1 - i))),
    ];
    return [chat(root, [1, 2], history)];
  },
  "traces joined by calls": (count) =>
    times(count, (i) =>
      chat(null, [i, i + 1], [asks(["read", {}, idOf(i)]), answer("ok", idOf(i))], [asks(["read", {}, idOf(i + 1)])]),
    ),
  turns: (count) => times(count, (i) => agent(null, [i * 5, i * 5 + 3], { id: "c", task: "Yes", reply: "Sure?" })),
  "quarantined readers": (count) =>
    times(count, (i) => {
      const reader = agent(
        root,
        [i * 9, i * 9 + 3],
        { reply: `The same five words again, ${i}` },
        { "plantrace.quarantined": true },
      );
      return [reader, input(root, i * 9 + 5, "web", `The same five words again, ${i}`)];
    }).flat(),
  "calls at one instant": (count) =>
    times(count, (i) => tool(root, [1, 1], "read", { path: `src/part${i}.ts` }, `See src/part${i + 1}.ts`)),
  "prompts after results": (count) =>
    times(count, (i) => [
      tool(root, [i * 9, i * 9 + 2], "read", { i }, `${i} is the number of this long result`),
      chat(root, [i * 9 + 4, i * 9 + 6], [user(`Go on with part ${i} of the work`)]),
    ]).flat(),
  "frames in a prompt": (count) => [
    input(
      root,
      1,
      "task",
      "A word on <bash-stdout> and\n<system-reminder>\nThe user sent a new message\n".repeat(count * 5),
    ),
  ],
  "sub-agents of sub-agents": (count) =>
    times(count, (i) => [
      log("codex.agent_communication", i, {
        kind: "spawn",
        sender_thread_id: i === 0 ? "c" : `c${i}`,
        receiver_thread_id: `c${i + 1}`,
      }),
      log("codex.tool_result", i, { "conversation.id": `c${i + 1}`, tool_name: "read", arguments: "{}", output: "ok" }),
    ]).flat(),
  "plain spans": (count) => times(count * 10, (i) => span(root, [i, i + 1])),
  "broken arguments": (count) => [
    tool(root, [1, 2], "send", `{"a":${`['x\\\\", {"`.repeat(count * 50)}`, `{"result":${'"\\'.repeat(count * 250)}`),
  ],
};

function cost(records): number {
  const runs = times(3, () => {
    const before = process.cpuUsage();
    rebuildSessions([root, ...records]);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...runs);
}

for (const [name, make] of Object.entries(SHAPES)) {
  const large = cost(make(20_000));
  const small = cost(make(2000));
  console.log(
    `${name.padEnd(30)} ${(large / small).toFixed(1).padStart(5)}x  (${small.toFixed(0)} ms, ${large.toFixed(0)} ms)`,
  );
}
