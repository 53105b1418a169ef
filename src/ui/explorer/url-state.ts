// The explorer's state, which is kept in the URL, and the titles of its choices.
import { AS_GIVEN, type Axis, AXIS_NAMES, describeGroupAxis } from "../../core/grid-axes.ts";
import { at, groupBy } from "../../core/lists.ts";
import type { Arm } from "../../experiment/arms.ts";
import { type Filter, filtersFor, type Selection } from "../../results/question-index.ts";
import { type BaselineRule, comparedPlaces } from "../../stats/baselines.ts";

export interface ExplorerState extends Selection {
  group: number;
  repeat: number;
  /** The arms of that group and repeat, as indices. The baseline is first. */
  arms: number[];
  /** The filters that those arms have. */
  filters: Filter[];
  /** The position of the question that is open. */
  open: number | null;
}

/** Values that the run does not have are ignored. Numbers in the URL count from 1. */
export function parseExplorerState(
  query: Record<string, string>,
  all: readonly Arm[],
  baselineRule?: BaselineRule,
): ExplorerState {
  const index = (key: string): number | null => (/^[1-9]\d*$/.test(query[key] ?? "") ? Number(query[key]) - 1 : null);
  const valid = (key: "group" | "repeat"): number => all.find((arm) => arm[key] === index(key))?.[key] ?? 0;
  const [group, repeat] = [valid("group"), valid("repeat")];
  const arms = all.flatMap((arm, position) => (arm.group === group && arm.repeat === repeat ? [position] : []));
  const filters = filtersFor(
    arms.length,
    comparedPlaces(
      arms.map((arm) => at(all, arm)),
      baselineRule,
    ),
  );
  return {
    group,
    repeat,
    arms,
    filters,
    filter: filters.find((filter) => filter === query.filter) ?? "all",
    search: query.search ?? "",
    page: index("page") ?? 0,
    open: index("question"),
  };
}

/** Titles by group number, from 1. A title lists only what differs between the groups. */
export function groupTitles(arms: readonly Arm[]): Record<string, string> {
  const describe = (axis: Axis, group: readonly Arm[]): string =>
    axis === "options" && at(group, 0).options === AS_GIVEN ? "options as given" : describeGroupAxis(group, axis);
  const groups = Array.from(groupBy(arms, ({ group }) => group).values(), (group) =>
    AXIS_NAMES.map((axis) => describe(axis, group)),
  );
  const differs = (part: string, index: number): boolean => groups.some((other) => other[index] !== part);
  return Object.fromEntries(
    groups.map((parts, group) => [group + 1, parts.filter(differs).join(" · ") || `Table ${group + 1}`]),
  );
}

/** `labels` are the methods' labels, by column. */
export function filterTitle(filter: Filter, labels: readonly string[]): string {
  if (filter === "all") return "All questions";
  if (filter === "disagree") return "Methods disagree";
  if (filter === "flagged") return "Flagged or unanswered";
  if (filter === "suspect") return "Questions to check";
  const [change, column] = filter.split("-");
  return `${change === "fixed" ? "Fixed" : "Broken"} by ${at(labels, Number(column))}`;
}
