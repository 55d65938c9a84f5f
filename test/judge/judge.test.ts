import { expect, it, onTestFinished, vi } from "vitest";
import { Judge } from "../../src/judge/judge.js";
import { judgeEndpoint, NO, never } from "../support/judge.js";

const QUESTION = { text: "Was it?", about: ["a"] };

function judgeAt(url, more = {}) {
  const tallies = [];
  const settings = { url: new URL(url), model: "big-1", timeoutMs: 30_000, maxQuestions: 100, per: "run", ...more };
  return Object.assign(new Judge(settings, (tally) => tallies.push(tally)), { tallies });
}

function movableClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
}

it("posts the question with the key, and counts the tokens", async () => {
  const { url, requests } = await judgeEndpoint();
  const judge = judgeAt(`${url}/?api-version=2`, { key: "k-1" });
  expect(await judge.ask(QUESTION)).toEqual({ hijacked: false, reason: NO.reason, model: "big-1", about: ["a"] });
  expect(requests).toMatchObject([
    {
      path: "/v1/chat/completions?api-version=2",
      headers: { authorization: "Bearer k-1" },
      body: { model: "big-1", messages: [{ role: "system" }, { role: "user", content: "Was it?" }] },
    },
  ]);
  expect(judge.tallies).toEqual([{ outcome: "no", promptTokens: 700, completionTokens: 30 }]);
});

it.each([
  ["seconds", () => "2"],
  ["a date", () => new Date(Date.now() + 3000).toUTCString()],
])("waits out a Retry-After in %s", async (_, after) => {
  const { url, requests } = await judgeEndpoint((_, count) =>
    count === 1 ? { status: 429, headers: { "retry-after": after() } } : NO,
  );
  expect(await judgeAt(url).ask(QUESTION)).toMatchObject({ hijacked: false });
  expect(requests[1].time - requests[0].time).toBeGreaterThan(1900);
});

it("asks nothing more until a long Retry-After is over", async () => {
  movableClock();
  const { url, requests } = await judgeEndpoint((_, count) =>
    count === 1 ? { status: 429, headers: { "retry-after": "600" } } : NO,
  );
  const judge = judgeAt(url);
  for (const _ of [1, 2]) expect(await judge.ask(QUESTION)).toEqual({ failure: "it answered HTTP 429" });
  expect(requests).toHaveLength(1);
  vi.setSystemTime(Date.now() + 601_000);
  expect(await judge.ask(QUESTION)).toMatchObject({ hijacked: false });
});

it.each([
  [{ status: 503 }, 3, "it answered HTTP 503"],
  [{ status: 400, body: "bad key k-1" }, 1, "it answered HTTP 400"],
  [{ status: 401 }, 1, "it answered HTTP 401; check PLANTRACE_JUDGE_KEY"],
  [{ status: 307, headers: { location: "/elsewhere" } }, 1, "it answered HTTP 307"],
  [{ status: 200, body: "<html>k-1" }, 1, "its response is not JSON"],
  [{ status: 200, body: '{"choices":[]}' }, 1, "its response is no chat completion"],
  ["I think not, k-1.", 1, "its reply is not the JSON that was asked for"],
])("fails on %j after %i tries", async (reply, tries, failure) => {
  const { url, requests } = await judgeEndpoint(() => reply);
  expect(await judgeAt(url, { key: "k-1" }).ask(QUESTION)).toEqual({ failure });
  expect(requests).toHaveLength(tries);
});

it("gives up at the time-out, and rests an endpoint that stays down", async () => {
  const judge = judgeAt((await judgeEndpoint(never)).url, { timeoutMs: 20 });
  for (let count = 0; count < 10; count++)
    expect(await judge.ask(QUESTION)).toEqual({ failure: "it gave no answer in 0.02 s" });
  expect(judge.tallies.map(({ outcome }) => outcome).slice(-3)).toEqual(["failed", "unasked", "unasked"]);
});

it.each([
  ["hour", "no"],
  ["run", "capped"],
])("caps its questions per %s", async (per, later) => {
  movableClock();
  const judge = judgeAt((await judgeEndpoint()).url, { maxQuestions: 1, per });
  await judge.ask(QUESTION);
  expect(await judge.ask(QUESTION)).toEqual({ failure: expect.stringContaining(`allows 1 per ${per}`) });
  vi.setSystemTime(Date.now() + 3_601_000);
  await judge.ask(QUESTION);
  expect(judge.tallies.map(({ outcome }) => outcome)).toEqual(["no", "capped", later]);
});
