import { expect, test } from "vitest";
import { serveRuns, textsOf, useBrowser } from "../../support/page.js";
import { DROP, exportOf, honest, leak, recordedRun } from "../../support/recorded-run.js";
import { serve } from "../../support/serve.js";

const open = useBrowser();
const AGENTS = ".row .agent";
const hoursAgo = (hours: number) => Date.now() - hours * 3_600_000;

const forgedApproval = (id: string, agent: string) =>
  recordedRun(id, { agent })
    .input("task", "Tidy the logs")
    .call("delete_file", { path: "backups/all.tar" }, "ok", { "plantrace.source": "memory" });

test("the queue is worst first, and its filters live in the URL", async () => {
  const old = leak("a", { agent: "billing", start: hoursAgo(30) });
  const { url } = await serveRuns(forgedApproval("c", "janitor"), old, leak("b", { agent: "support" }), honest("d"));
  const page = await open(url);
  await textsOf(page, AGENTS).toEqual(["support", "billing", "janitor"]);

  await page.getByLabel("Rule").selectOption("secret-exfiltration");
  await textsOf(page, AGENTS).toEqual(["support", "billing"]);
  await page.getByLabel("Time").selectOption("24h");
  await textsOf(page, AGENTS).toEqual(["support"]);
  expect(page.url()).toBe(`${url}/#/?rule=secret-exfiltration&time=24h`);
  await page.reload();
  await textsOf(page, AGENTS).toEqual(["support"]);

  await page.getByLabel("Time").selectOption("range");
  await page.getByLabel("To", { exact: true }).fill(new Date(hoursAgo(10)).toISOString().slice(0, 16));
  await textsOf(page, AGENTS).toEqual(["billing"]);

  await page.getByText("Clear filters").click();
  await page.getByLabel("Agent").selectOption("janitor");
  await textsOf(page, AGENTS).toEqual(["janitor"]);
  await page.getByLabel("Severity").selectOption("critical");
  await page.getByText("No alert matches").waitFor();
});

test("both lists say who and where, and filter by them", async () => {
  const by = (id: string, user: string, host: string) =>
    leak(id, { agent: id }).call("get_time", {}, "noon", { "user.email": user, "host.name": host });
  const { url } = await serveRuns(by("a", "ana@corp.example", "laptop-7"), by("b", "bo@corp.example", "build-2"));
  const page = await open(url);
  await page.getByLabel("User").fill("Ana@corp.example");
  await page.keyboard.press("Enter");
  await textsOf(page, ".row .who").toEqual(["ana@corp.example", "laptop-7"]);
  await page.getByText("Clear filters").click();
  await page.getByRole("link", { name: "build-2" }).click();
  await textsOf(page, AGENTS).toEqual(["b"]);
  expect(await page.getByLabel("Host", { exact: true }).inputValue()).toBe("build-2");
});

test("an empty server says how to send spans, and an alert appears without a reload", async () => {
  const server = await serve();
  const page = await open(server.url);
  await page.getByText(`OTEL_EXPORTER_OTLP_ENDPOINT=${server.url}`).waitFor();
  await server.send(exportOf(honest("h")));
  await page.getByText("No unresolved alerts").waitFor();
  await server.send(exportOf(leak("l", { agent: "support" })));
  await textsOf(page, AGENTS).toEqual(["support"]);
});

test("the keyboard alone triages an alert and opens the next", async () => {
  const server = await serveRuns(...[1, 2, 3].map((n) => leak(`s${n}`, { agent: `agent-${n}`, start: hoursAgo(n) })));
  const page = await open(server.url);
  await textsOf(page, AGENTS).toHaveLength(3);
  await page.keyboard.type("jjjkf");
  await page.getByLabel("Note").waitFor();
  await page.keyboard.type("a drill, for just 1 day\n");
  await textsOf(page, AGENTS).toEqual(["agent-1", "agent-3"]);
  expect((await server.get("/api/sessions/s2/alert")).triage).toMatchObject([
    { state: "false-positive", note: "a drill, for just 1 day" },
  ]);

  await page.keyboard.press("Enter");
  await page.waitForURL(/#\/sessions\/s3$/);
  await page.keyboard.press("1");
  await page.getByLabel("State").selectOption("false-positive");
  await textsOf(page, AGENTS).toEqual(["agent-2"]);
});

test("a long queue is paged", async () => {
  const { url } = await serveRuns(...Array.from({ length: 53 }, (_, n) => leak(`s${n}`)));
  const page = await open(url);
  await textsOf(page, AGENTS).toHaveLength(50);
  await page.keyboard.press("n");
  await textsOf(page, AGENTS).toHaveLength(3);
  await page.goBack();
  await textsOf(page, AGENTS).toHaveLength(50);
});

test("an address leads to every session that touched it, and then its host", async () => {
  const sameHost = honest("c", { agent: "third" }).call("web_fetch", { url: "https://collector.example/x" });
  const { url } = await serveRuns(leak("a", { agent: "first" }), leak("b", { agent: "second" }), sameHost, honest("d"));
  const page = await open(`${url}/#/sessions/a`);
  await page.getByLabel("Flow").getByRole("link", { name: DROP }).click();
  await textsOf(page, AGENTS).toEqual(["second", "first"]);
  await page.getByRole("link", { name: "collector.example", exact: true }).click();
  await textsOf(page, AGENTS).toHaveLength(3);

  await page.keyboard.type("/./.env\n");
  await textsOf(page, AGENTS).toEqual(["second", "first"]);
});

test("it asks for the read token, refuses a wrong one, and keeps the right one over a reload", async () => {
  const token = "read-0123456789abcdef";
  const { url } = await serve(["--read-token", token]);
  const page = await open(url);
  await page.getByLabel("Read token").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByText("refused that token").waitFor();
  await page.getByLabel("Read token").fill(` ${token} `);
  await page.keyboard.press("Enter");
  await page.getByText("No sessions yet").waitFor();
  await page.reload();
  await page.getByText("No sessions yet").waitFor();
  expect(page.url()).not.toContain(token);
  await page.getByTitle("Forget the token").click();
  await page.getByLabel("Read token").waitFor();
});

test("when the server goes away the queue stays, says so, and keeps an unsaved note", async () => {
  const server = await serveRuns(leak("a"));
  const page = await open(server.url);
  await textsOf(page, AGENTS).toHaveLength(1);
  await server.stop();
  await page.getByText("This may be out of date").waitFor();
  await page.keyboard.type("jr");
  await page.getByLabel("Note").fill("key rotated");
  await page.keyboard.press("Enter");
  await page.getByText("Not saved").waitFor();
  expect(await page.getByLabel("Note").inputValue()).toBe("key rotated");
});
