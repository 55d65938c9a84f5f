import { ChevronDown } from "lucide";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Severity } from "../../model/grades.js";
import { RULE_IDS } from "../../model/rule-ids.js";
import { useAnswer } from "../data/use-answer.js";
import { Icon } from "../parts/icon.js";
import { type Route, withParams } from "../route.js";
import { visible } from "../visible.js";
import { PERIODS } from "./query.js";

interface Option {
  readonly value: string;
  readonly name: string;
}

export function options(values: readonly string[]): Option[] {
  return values.map((value) => ({ value, name: value }));
}

interface FilterProps {
  route: Route;
  label: string;
  /** The name of the choice that leaves the parameter out. */
  unset?: string;
  options: readonly Option[];
  /** Parameters that a new choice makes meaningless. */
  clears?: Readonly<Record<string, "">>;
}

/** A menu whose choice lives in the URL, under its label in lower case. */
export function Filter({ route, label, unset = "Any", options, clears }: FilterProps): VNode {
  const param = label.toLowerCase();
  const chosen = options.find(({ value }) => value === route.params.get(param));
  return (
    <label class={chosen ? "filter set" : "filter"}>
      <span>{label}</span>
      <select
        aria-label={label}
        value={chosen?.value ?? ""}
        onChange={(event) => location.replace(withParams(route, { ...clears, [param]: event.currentTarget.value }))}
      >
        <option value="">{unset}</option>
        {options.map(({ value, name }) => (
          <option key={value} value={value}>
            {visible(name)}
          </option>
        ))}
      </select>
      <Icon of={ChevronDown} />
    </label>
  );
}

function Bound({ route, label, param }: { route: Route; label: string; param: string }): VNode {
  return (
    <label class="filter">
      <span>{label}</span>
      <input
        type="datetime-local"
        defaultValue={route.params.get(param) ?? ""}
        onChange={(event) => location.replace(withParams(route, { [param]: event.currentTarget.value }))}
      />
    </label>
  );
}

/** There are too many users and hosts for a menu. */
function NameFilter({ route, label }: { route: Route; label: string }): VNode {
  const param = label.toLowerCase();
  const name = route.params.get(param) ?? "";
  const field = useRef<HTMLInputElement>(null);
  // Not on every render, since a list refreshes while its user types.
  useLayoutEffect(() => {
    if (field.current) field.current.value = name;
  }, [name]);
  return (
    <label class={name ? "filter set" : "filter"}>
      <span>{label}</span>
      <input
        ref={field}
        placeholder="Any"
        spellcheck={false}
        onChange={(event) => location.replace(withParams(route, { [param]: event.currentTarget.value.trim() }))}
      />
    </label>
  );
}

function isFiltered({ params }: Route): boolean {
  return [...params.keys()].some((name) => name !== "cursor");
}

/** The filters that both lists have, after the list's own. */
export function Filters(props: { route: Route; severities: readonly Severity[]; children: ComponentChildren }): VNode {
  const { route } = props;
  const agents = useAnswer("agents", (backend) => backend.agents(), { poll: true });
  const names = new Set([...(agents.value ?? []).map(({ agent }) => agent), ...route.params.getAll("agent")]);
  const severities = props.severities.map((value) => ({
    value,
    name: value === "critical" ? value : `${value} or worse`,
  }));
  return (
    <search class="filters">
      {props.children}
      <Filter route={route} label="Severity" options={severities} />
      <Filter route={route} label="Agent" options={options([...names])} />
      <NameFilter route={route} label="User" />
      <NameFilter route={route} label="Host" />
      <Filter
        route={route}
        label="Rule"
        options={options(RULE_IDS)}
        clears={route.params.get("outcome") === "review" ? { outcome: "" } : {}}
      />
      <Filter
        route={route}
        label="Time"
        options={[...PERIODS, { value: "range", name: "Between…" }]}
        clears={{ since: "", until: "" }}
      />
      {route.params.get("time") === "range" && (
        <>
          <Bound route={route} label="From (UTC)" param="since" />
          <Bound route={route} label="To" param="until" />
        </>
      )}
      {isFiltered(route) && <a href={`#/${route.section}`}>Clear filters</a>}
    </search>
  );
}
