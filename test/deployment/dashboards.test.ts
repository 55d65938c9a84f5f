import { readFileSync } from "node:fs";
import { parser } from "@prometheus-io/lezer-promql";
import { expect, test } from "vitest";
import { generated } from "../../dashboards/src/generated.js";
import { judgeMetrics } from "../../src/metrics/judge.js";
import { kafkaMetrics } from "../../src/metrics/kafka.js";
import { createMetrics } from "../../src/metrics/metrics.js";
import { DASHBOARDS, filledIn, PANELS, QUERIES, RULES, yamlOf } from "../support/deployment.js";

test.each(Object.entries(generated()))("%s is what `npm run dashboards` writes", (path, text) => {
  expect(readFileSync(`dashboards/${path}`, "utf8").replaceAll("\r\n", "\n")).toBe(text);
});

test("every query and rule parses, and names only metrics that an analyzer has", () => {
  const { registry } = createMetrics();
  kafkaMetrics(registry, () => true);
  judgeMetrics(registry);
  const names = new Set<string>();
  for (const { expr } of [...QUERIES, ...RULES]) {
    const text = filledIn(expr);
    const tree = parser.configure({ strict: true }).parse(text);
    tree.iterate({ enter: ({ name, from, to }) => void (name === "Identifier" && names.add(text.slice(from, to))) });
  }
  const others = [...names].filter((name) => !registry.getSingleMetric(name.replace(/_bucket$/, "")));
  expect(others.filter((name) => !name.startsWith("otelcol_")).sort()).toEqual(["ALERTS", "up"]);
});

test("every panel has a description and a provisioned data source", () => {
  const { datasources } = yamlOf("dashboards/grafana/provisioning/datasources/plantrace.yaml");
  for (const { title, description, datasource } of PANELS) {
    expect(description, title).toMatch(/\w.*\.$/);
    expect(datasources, title).toContainEqual(expect.objectContaining(datasource));
  }
});

test.each(DASHBOARDS)("the panels of $title fill whole lines of the grid and do not overlap", ({ panels }) => {
  const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) =>
    Array.from({ length: w * h }, (_, at) => (y + Math.floor(at / w)) * 24 + x + (at % w)),
  );
  expect(cells.sort((a, b) => a - b)).toEqual([...cells.keys()]);
  expect(cells.length % 24).toBe(0);
});

test("the operations page lists every alert rule", () => {
  const page = readFileSync("docs/operations.md", "utf8");
  expect(RULES.map(({ alert }) => alert).filter((alert) => !page.includes(`\`${alert}\``))).toEqual([]);
});
