// Turns the arms' tallies into a run's rows and comparisons.
import type { z } from "zod";
import { acrossModels, acrossPrompts, AS_GIVEN, type Axis, type Coordinates, keyAlong } from "../core/grid-axes.ts";
import { addCost, noCost } from "../core/item.ts";
import { at, getOrMake, groupBy, mean, sum } from "../core/lists.ts";
import { detailsOf } from "./accuracy-details.ts";
import { type ComparedPlaces, comparedPlaces } from "./baselines.ts";
import { comparePairs, type Judging } from "./compare-pairs.ts";
import { sequentialAccuracyInterval } from "./confidence-sequence.ts";
import { accuracyInterval, type Interval } from "./intervals.ts";
import { ALPHA, type Answers, joinPairs, type Pair, shareOf, soundPairs } from "./paired-comparison.ts";
import type { summarySchema } from "./summary-schema.ts";
import type { Tally } from "./tally.ts";

export interface TalliedArm extends Coordinates {
  shots: number;
  firstExamples?: boolean;
  reading: string;
  /** Methods are compared within a group. */
  group: number;
  /** The same for all repeats of a method. */
  label: string;
  tally: Tally;
}

/** One method in one group, over all its repeats. */
export type Row = Summary["rows"][number];

/** A method against the baseline, on the questions that both answered soundly. */
export type Comparison = Summary["comparisons"][number];

/** Questions that a comparison leaves out, because only one of its sides answered them soundly. */
export type OneSided = Summary["oneSided"][number];

/** A method against the baseline, over all prompts. */
export type PooledComparison = NonNullable<Summary["pooled"]>[number];

export type Summary = z.output<typeof summarySchema>;

/** Gives the draw of examples that a question is shown. */
export type DrawOf = (dataset: string, id: string) => number;

export function drawsIn(questions: readonly { dataset: string; id: string; draw?: number }[]): DrawOf {
  const draws = new Map<string, Map<string, number>>();
  for (const { dataset, id, draw } of questions) {
    if (draw) getOrMake(draws, dataset, () => new Map<string, number>()).set(id, draw);
  }
  return (dataset, id) => draws.get(dataset)?.get(id) ?? 0;
}

/** The draw of examples that an arm shows with a question of this draw. Null if it shows none. */
export function drawShown(arm: Pick<TalliedArm, "shots" | "firstExamples">, draw: number): number | null {
  if (arm.shots === 0) return null;
  return arm.firstExamples ? 0 : draw;
}

interface PooledMethod {
  /** The first of its repeats. */
  first: TalliedArm;
  row: Row;
  repeats: number;
  /** By question id. */
  answers: Map<string, Answers>;
}

export function summarise(arms: readonly TalliedArm[], drawOf: DrawOf, judging: Judging): Summary {
  const groups = poolRepeats(arms, drawOf, judging);
  const withBaseline = groups.map((group) => {
    const family = placesIn(group, judging).map(([baseline, other]): Sides => [at(group, baseline), at(group, other)]);
    return compare(family, judging);
  });
  const hasPrompts = new Set(arms.map(({ prompt }) => prompt)).size > 1;
  const hasModels = new Set(arms.map(({ model }) => model)).size > 1;
  return {
    rows: groups.flat().map(({ row }) => row),
    comparisons: withBaseline.flatMap(({ comparisons }) => comparisons),
    oneSided: withBaseline.flatMap(({ oneSided }) => oneSided),
    optionChanges: compareAlong("options", AS_GIVEN, groups.flat(), judging),
    ...(hasPrompts && {
      pooled: acrossPrompts(groups, ({ first }) => first).flatMap((same) => poolPrompts(same, judging)),
    }),
    ...(hasModels && compareModels(groups, judging)),
  };
}

function placesIn(group: readonly PooledMethod[], { baseline }: Judging): ComparedPlaces[] {
  const arms = group.map(({ first }) => first);
  return comparedPlaces(arms, baseline);
}

/** Each model's methods against the first model's. The comparisons of one table share the error rate. */
function compareModels(
  groups: readonly PooledMethod[][],
  judging: Judging,
): Pick<Summary, "modelComparisons" | "modelOneSided"> {
  const tables = acrossModels(groups, ({ first }) => first).map(([first = [], ...others]) =>
    compare(
      others.flatMap((group) => group.map((method, place): Sides => [at(first, place), method])),
      judging,
    ),
  );
  return {
    modelComparisons: tables.flatMap(({ comparisons }) => comparisons),
    modelOneSided: tables.flatMap(({ oneSided }) => oneSided),
  };
}

/** By group, each method with its repeats pooled. */
export function poolRepeats(arms: readonly TalliedArm[], drawOf: DrawOf, judging: Judging): PooledMethod[][] {
  const indexed = arms.map((arm, index) => ({ ...arm, index }));
  return [...groupBy(indexed, ({ group }) => group).values()].map((group) =>
    [...groupBy(group, ({ label }) => label).values()].map((repeats) => poolMethod(repeats, drawOf, judging)),
  );
}

/** Compares each method at the other values of one axis with itself at `baseValue`, all else being equal. */
export function compareAlong<Along extends Axis>(
  axis: Along,
  baseValue: Coordinates[Along],
  methods: readonly PooledMethod[],
  judging: Judging,
): Comparison[] {
  return [...groupBy(methods, ({ first }) => keyAlong(axis, first) + first.label).values()].flatMap((alike) => {
    const baseline = alike.find(({ first }) => first[axis] === baseValue);
    const others = alike.filter(({ first }) => first[axis] !== baseValue);
    return baseline ? compare(against(baseline, others), judging).comparisons : [];
  });
}

/**
 * Compares each method with the baseline over groups that differ in their prompt. A question is one observation however
 * many prompts asked it: its difference is the mean over the prompts in which both sides answered it soundly.
 */
function poolPrompts(groups: readonly PooledMethod[][], judging: Judging): PooledComparison[] {
  const family = placesIn(at(groups, 0), judging).map(([basePlace, place]) => {
    const [baseline, { row, repeats }] = [at(at(groups, 0), basePlace), at(at(groups, 0), place)];
    const merged = new Map<string, Pair>();
    const differences = groups.flatMap((group) => {
      const own: number[] = [];
      for (const [id, answers] of at(group, place).answers) {
        const base = at(group, basePlace).answers.get(id);
        const [pair] = base ? soundPairs([[base, answers]]).pairs : [];
        if (!pair) continue;
        own.push(shareOf(pair[1], "right") - shareOf(pair[0], "right"));
        const earlier = merged.get(id);
        merged.set(id, earlier ? joinPairs(earlier, pair) : pair);
      }
      return own.length > 0 ? mean(own) : [];
    });
    const range: Interval = [Math.min(...differences), Math.max(...differences)];
    const sides = { baseline: baseline.row.arm, arm: row.arm };
    return { sides, range, pairs: [...merged.values()], repeats: repeats * groups.length };
  });
  return comparePairs(family, judging).map(({ sides, paired, range, pairs }) => {
    return { ...sides, ...paired, ...ifIdentical(pairs), range };
  });
}

function poolMethod(
  repeats: readonly (TalliedArm & { index: number })[],
  drawOf: DrawOf,
  { sequential }: Judging,
): PooledMethod {
  const first = at(repeats, 0);
  const tallies = repeats.map(({ tally }) => tally);
  const unsorted = new Map<string, Answers>();
  const cost = noCost();
  for (const tally of tallies) {
    addCost(cost, tally.cost);
    for (const [id, mark] of tally.marks) {
      const begin = (): Answers => ({ marks: [], draw: drawShown(first, drawOf(first.dataset, id)) });
      getOrMake(unsorted, id, begin).marks.push(mark);
    }
  }
  // In order of id, so that no figure depends on the order in which items ended.
  const answers = new Map([...unsorted].sort(([a], [b]) => (a < b ? -1 : 1)));
  const shares = Array.from(answers.values(), (one) => shareOf(one, "right"));

  const accuracies = tallies.map((tally) => tally.accuracy);
  const scored = accuracies.some((accuracy) => accuracy !== null);
  const ofRepeats = tallies.filter((tally) => tally.marks.size > 0).map((tally) => tally.accuracy ?? 0);
  const items = sum(tallies.map((tally) => tally.items));
  const intervalOf = (): Interval =>
    sequential ? sequentialAccuracyInterval(shares, ALPHA) : accuracyInterval(shares, tallies.length);
  const row: Row = {
    arm: first.index,
    items,
    unanswered: items - sum(tallies.map(({ outcomes }) => outcomes.answered ?? 0)),
    questions: shares.length,
    accuracy: scored ? mean(shares) : null,
    interval: scored ? intervalOf() : null,
    range: scored && tallies.length > 1 ? [Math.min(...ofRepeats), Math.max(...ofRepeats)] : null,
    cost,
    details: detailsOf(tallies.map(({ details }) => details)),
  };
  return { first, row, repeats: tallies.length, answers };
}

type Sides = [baseline: PooledMethod, other: PooledMethod];

function against(baseline: PooledMethod, others: readonly PooledMethod[]): Sides[] {
  return others.map((other) => [baseline, other]);
}

/** The two sides must have had the same options in the same order. */
function ifIdentical(pairs: readonly Pair[]): Pick<Comparison, "identical"> {
  const isSame = ([{ marks }, other]: Pair): boolean =>
    marks.length === other.marks.length &&
    marks.every(({ choice }, repeat) => choice !== undefined && choice === other.marks[repeat]?.choice);
  return pairs.every(isSame) ? { identical: true } : {};
}

function compare(family: readonly Sides[], judging: Judging): Pick<Summary, "comparisons" | "oneSided"> {
  const matched = family.map(([baseline, { first, row, repeats, answers }]) => {
    const common: Pair[] = [];
    for (const [id, own] of answers) {
      const base = baseline.answers.get(id);
      if (base) common.push([base, own]);
    }
    const sides = { baseline: baseline.row.arm, arm: row.arm };
    const hasSameOptions = first.options === baseline.first.options;
    return { sides, hasSameOptions, repeats: Math.max(repeats, baseline.repeats), ...soundPairs(common) };
  });
  return {
    comparisons: comparePairs(matched, judging).map(({ sides, paired, pairs, hasSameOptions }) => {
      return { ...sides, ...paired, ...(hasSameOptions && ifIdentical(pairs)) };
    }),
    oneSided: matched
      .filter(({ onlyBaseline, onlyArm }) => onlyBaseline + onlyArm > 0)
      .map(({ sides, onlyBaseline, onlyArm }) => ({ ...sides, onlyBaseline, onlyArm })),
  };
}
