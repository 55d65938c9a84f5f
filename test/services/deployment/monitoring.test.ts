import { expect, test } from "vitest";
import { alertmanager, openAlertRows, prometheus } from "../../support/monitoring.js";
import { receiver } from "../../support/receiver.js";
import { eventually, serve } from "../../support/serve.js";
import { leak, traces } from "../../support/traffic.js";

test("a leak from before the first scrape reaches Alertmanager through the rule, and the SOC's table", async () => {
  const pager = await receiver();
  const manager = await alertmanager(pager.url);
  const server = await serve(["--alertmanager", manager]);
  await server.send(traces(...leak("c-1")));
  await eventually(() => expect(server.alerts()).toHaveLength(1));

  await prometheus({ alertmanager: manager, analyzers: [server.url], collectors: [] });
  const notified = (name: string) =>
    pager.taken.filter(({ path }) => path === `/${name}`).flatMap(({ body }) => JSON.parse(body).alerts);
  await eventually(() => expect(notified("soc-summary")).not.toEqual([]));
  expect(notified("soc-summary")[0].labels.alertname).toBe("PlantraceExfiltration");
  expect(notified("soc")).toMatchObject([{ annotations: { session: "c-1" } }]);
  expect(await openAlertRows(manager)).toEqual([
    {
      Severity: "critical",
      Since: expect.stringMatching(/^\d{4}-/),
      Agent: "support",
      "What happened": server.alerts()[0].summary,
      Rules: expect.stringContaining("secret-exfiltration"),
      Session: `${server.url}/#/sessions/c-1`,
    },
  ]);
}, 120_000);
