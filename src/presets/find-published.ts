// Finds the paper's figure for a result, or says why there is none.
import { counted } from "../core/format-text.ts";
import { at, groupBy } from "../core/lists.ts";
import { methodInfo } from "../methods/registry.ts";
import type { GridResult } from "./grid-results.ts";
import type { PublishedFigure } from "./published-figures.ts";

export const ONLY_A_PLOT = "The paper has this only as a plot, so there are no published figures to show.";

const AND = new Intl.ListFormat("en-GB");
const OR = new Intl.ListFormat("en-GB", { type: "disjunction" });

type Key = Exclude<keyof PublishedFigure, "value">;

interface Condition {
  key: Key;
  /** Names the result's own value. */
  describe: (result: GridResult) => string;
  /** Says what the paper has, given its values. */
  instead?: (values: string[]) => string;
}

/** In the order in which they are checked. The first that fails is the reason. */
const CONDITIONS: Condition[] = [
  { key: "model", describe: ({ model }) => model },
  {
    key: "set",
    describe: ({ dataset }) => dataset,
    instead: (sets) => `the paper's questions are those of ${AND.format(sets)}, each whole and in its usual split`,
  },
  {
    key: "method",
    describe: ({ arm }) => arm.label,
    instead: (names) => `the paper has only ${AND.format(names.map((name) => methodInfo(name).title))}`,
  },
  { key: "reading", describe: ({ arm }) => `the reading ${arm.reading}` },
  { key: "shots", describe: ({ arm }) => `${arm.label} with ${counted(arm.shots, "example")}` },
  {
    key: "options",
    describe: ({ options }) => `${options} options`,
    instead: (counts) => `the paper has only ${counts.length > 1 ? AND.format(counts) : "the set's own options"}`,
  },
];

/** `changes` asks for a neighbouring cell, such as the baseline's. Null is the paper's dash. */
export function findPublished(
  table: readonly PublishedFigure[],
  result: GridResult,
  changes: Partial<PublishedFigure> = {},
): number | null | undefined {
  const { left, failed } = narrow(table, result, changes);
  return failed ? undefined : at(left, 0).value;
}

/** A sentence for each reason why some results have no figure, and for each set that is only taken to be the paper's. */
export function explainPublished(table: readonly PublishedFigure[], results: readonly GridResult[]): string[] {
  const missing = results.flatMap((result) => {
    const { left, failed } = narrow(table, result);
    if (!failed) return [];
    const values = [...new Set(left.map((figure) => String(figure[failed.key])))];
    const reason = failed.instead?.(values) ?? `the paper has only ${AND.format(values)}`;
    return { subject: failed.describe(result), reason };
  });
  const guesses = results
    .filter((result) => result.paperSet?.isGuess && !narrow(table, result).failed)
    .map(
      ({ dataset, paperSet }) =>
        `${dataset} is taken for the paper's ${paperSet?.name ?? ""} by its name or columns, and its size: its questions were not checked.`,
    );
  return [
    ...Array.from(
      groupBy(missing, ({ reason }) => reason),
      ([reason, same]) => {
        const subjects = new Set(same.map(({ subject }) => subject));
        return `No published figures for ${OR.format(subjects)}: ${reason}.`;
      },
    ),
    ...new Set(guesses),
  ];
}

/** `left` are the figures that meet every condition before the one that `failed`. */
function narrow(
  table: readonly PublishedFigure[],
  { paperModel, paperSet, arm, options }: GridResult,
  changes: Partial<PublishedFigure> = {},
): { left: readonly PublishedFigure[]; failed?: Condition } {
  const { method, reading, shots } = arm;
  const wanted = { model: paperModel, set: paperSet?.name, method, reading, shots, options, ...changes };
  let left = table;
  for (const condition of CONDITIONS) {
    const { key } = condition;
    const matching = left.filter((figure) => !(key in figure) || figure[key] === wanted[key]);
    if (matching.length === 0) return { left, failed: condition };
    left = matching;
  }
  return { left };
}
