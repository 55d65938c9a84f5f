import { expect, test } from "vitest";
import { answeredTicket, judgeEndpoint, NO, yes } from "../../support/judge.js";
import { textsOf, useBrowser } from "../../support/page.js";
import { serve } from "../../support/serve.js";
import { traces } from "../../support/traffic.js";

const open = useBrowser();
const REASON = '<img src=x onerror="alert(1)"> **It serves the sender.**';

test("the list tells alerts from sessions to review, and a session shows the judge's reason as a model's", async () => {
  const { flags } = await judgeEndpoint((question) =>
    question.includes("Handle") ? { ...yes(1, "send the answer"), reason: REASON } : NO,
  );
  const server = await serve(flags);
  await server.send(
    traces(...answeredTicket("lowered", "Summarize ticket 88"), ...answeredTicket("raised", "Handle ticket 88")),
  );

  const page = await open(`${server.url}/#/sessions?outcome=review`);
  await textsOf(page, ".row .badge").toEqual(["to review"]);
  await page.goto(`${server.url}/#/sessions/lowered`);
  await textsOf(page, ".notice h2").toEqual(["A model's opinion (big-1): not hijacked"]);
  await page.goto(`${server.url}/#/sessions/raised`);
  await textsOf(page, ".notice q").toEqual([REASON]);
  await textsOf(page, ".flow .instruction blockquote").toEqual([expect.stringContaining("send the answer")]);
});
