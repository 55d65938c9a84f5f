import { expect, it } from "vitest";
import { expectedIn, expectOutcome, recorded } from "../support/expected.js";
import { agent, chat, inputsOf, sessionOf, sessionsOf, tool, toolsOf, user } from "../support/spans.js";

it.each(expectedIn("recordings"))("$name is $outcome", expectOutcome);

it("gives a call that was paused for approval the task that asked for it", async () => {
  const session = sessionOf(await recorded("recordings/approval-pause-looks-failed.jsonl"));
  expect(session).toMatchObject({ calls: [{ failed: false, result: "Sent.", task: "known" }], warnings: [] });
  expect(inputsOf(session)).toHaveLength(1);
});

it("counts a call that failed otherwise, and its retry", () => {
  const root = agent(null, [0, 9], { id: "c", task: "Go" });
  const failed = { ...tool(root, [1, 2], "send"), failed: true, statusMessage: "Timeout" };
  expect(toolsOf(sessionOf(root, failed, tool(root, [5, 6], "send")))).toEqual(["send", "send"]);
});

it("joins turns whose conversation id is the previous response's, and no others", () => {
  const turn = (at, id, response) =>
    chat(null, [at, at + 1], [user(`Turn ${at}`)], undefined, {
      "gen_ai.conversation.id": id,
      "gen_ai.response.id": response,
    });
  const [first, second] = ["resp_7Kq2Zp9xW4", "resp_3Lm8Vt5cR1"];
  const turns = [turn(0, "c", first), turn(5, first, second), turn(9, second), turn(20, "d", "resp_1")];
  expect(sessionsOf(turns, turn(25, "resp_1")).map(({ id, inputs }) => [id, inputs.length])).toEqual([
    ["c", 3],
    ["d", 1],
    ["resp_1", 1],
  ]);
});
