// Encodes the result table as a list of integers for each row, with shares in thousandths.
import { z } from "zod";
import { noCost } from "../../core/item.ts";
import { at, groupBy, times } from "../../core/lists.ts";
import { count } from "../../core/schema-parts.ts";
import type { Arm } from "../../experiment/arms.ts";
import { STOP_REASONS } from "../../experiment/plan-schema.ts";
import { points } from "../../results/report/format-numbers.ts";
import type { ArmResult, RunRecord } from "../../results/run-record.ts";
import { detailsOf } from "../../stats/accuracy-details.ts";
import { type BaselineRule, comparedPlaces } from "../../stats/baselines.ts";
import type { Interval } from "../../stats/intervals.ts";
import type { Paired } from "../../stats/paired-comparison.ts";
import { VERDICTS } from "../../stats/summary-schema.ts";
import type { Comparison, OneSided, Row } from "../../stats/summary.ts";

export type Figures = Pick<RunRecord, "arms" | "rows" | "comparisons" | "oneSided" | "pooled" | "modelComparisons">;

const share = z.int().min(-1000).max(1000);
const interval = z.tuple([share, share]);
export const packedComparison = z.tuple([
  count, // questions
  count, // fixed
  count, // broken
  share, // difference
  interval,
  count, // questions to tell
  share.nullable(), // p
  count.max(VERDICTS.length - 1).nullable(), // index of the verdict
  count, // unreadable
  count, // draws
  count, // design effect, in hundredths
]);

export const packedRow = z.tuple([
  count, // shots
  count, // size
  count, // items
  count, // unanswered
  count, // calls
  count, // prompt tokens
  share.nullable(), // accuracy
  interval.nullable(),
  interval.nullable(), // range over repeats
  interval.nullable(), // what guessing scores, and picking the longest option
  packedComparison.nullable(),
  z.tuple([count, count]).nullable(), // questions that only the baseline answered soundly, and only this method
  share.optional(), // macro-F1, for a classification set
]);
const MACRO_F1_PLACE = 12;

/** The two arms, the range over the prompts, and the comparison. */
export const packedPooled = z.array(z.tuple([count, count, interval, packedComparison])).optional();

/** For each arm that stopped early: after how many questions, and the index of the reason. Absent if none did. */
export const packedStops = z.array(z.tuple([count, count.max(STOP_REASONS.length - 1)]).nullable()).optional();

type PackedStops = z.output<typeof packedStops>;
/** The two arms, and the comparison. */
export const packedModels = z.array(z.tuple([count, count, packedComparison])).optional();

type PackedRow = z.output<typeof packedRow>;

export function packFigures({ arms, rows, comparisons, oneSided }: Figures): PackedRow[] {
  const byArm = new Map(comparisons.map((comparison) => [comparison.arm, comparison]));
  return rows.map(
    ({ arm, items, unanswered, cost, accuracy, interval, range, details: { chance, longest, macroF1 } }) => {
      const { shots, size } = at(arms, arm);
      const comparison = byArm.get(arm);
      const oneSidedCounts = oneSided.find((counts) => counts.arm === arm);
      const packed: PackedRow = [
        shots,
        size,
        items,
        unanswered,
        cost.calls,
        cost.promptTokens,
        accuracy === null ? null : thousandths(accuracy),
        interval && packInterval(interval),
        range && packInterval(range),
        comparison || chance === null || longest === null ? null : packInterval([chance, longest]),
        comparison ? packComparison(comparison) : null,
        oneSidedCounts ? [oneSidedCounts.onlyBaseline, oneSidedCounts.onlyArm] : null,
      ];
      if (macroF1 !== undefined) packed[MACRO_F1_PLACE] = thousandths(macroF1);
      return packed;
    },
  );
}

/** `planned` are the experiment's arms, in which a row's repeats are adjacent. Fields that links omit stay empty. */
export function unpackFigures(
  packed: readonly PackedRow[],
  planned: readonly Arm[],
  baselineRule: BaselineRule,
  stops?: PackedStops,
): Figures {
  const repeats = planned.length / packed.length;
  const arms = planned.map((arm, index): ArmResult => {
    const [shots, size] = at(packed, Math.floor(index / repeats));
    const stop = stops?.[index];
    const stopped = stop && { stop: { after: stop[0], reason: at(STOP_REASONS, stop[1]) } };
    return { ...arm, shots, size, ...stopped, accuracy: null, outcomes: {}, flags: {}, cost: noCost(), fitted: {} };
  });
  const rows: Row[] = [];
  const comparisons: Comparison[] = [];
  const oneSided: OneSided[] = [];
  const baselines = new Map<number, number>();
  for (const group of groupBy(
    times(packed.length, (row) => row * repeats),
    (arm) => at(arms, arm).group,
  ).values()) {
    const methods = group.map((arm) => at(arms, arm));
    for (const [baseline, other] of comparedPlaces(methods, baselineRule))
      baselines.set(at(group, other), at(group, baseline));
  }
  for (const [index, row] of packed.entries()) {
    const [, , items, unanswered, calls, promptTokens, accuracy, interval, range, noSkill, comparison, oneSidedCounts] =
      row;
    const [arm, macroF1] = [index * repeats, row[MACRO_F1_PLACE]];
    const baseline = baselines.get(arm) ?? arm;
    const [chance = null, longest = null] = noSkill ? unpackInterval(noSkill) : [];
    rows.push({
      arm,
      items,
      unanswered,
      questions: Math.ceil(items / repeats),
      accuracy: accuracy === null ? null : accuracy / 1000,
      interval: interval && unpackInterval(interval),
      range: range && unpackInterval(range),
      cost: { ...noCost(), calls, promptTokens },
      details: { ...detailsOf([]), chance, longest, ...(macroF1 !== undefined && { macroF1: macroF1 / 1000 }) },
    });
    if (comparison) comparisons.push({ baseline, arm, ...unpackComparison(comparison) });
    if (oneSidedCounts) oneSided.push({ baseline, arm, onlyBaseline: oneSidedCounts[0], onlyArm: oneSidedCounts[1] });
  }
  return { arms, rows, comparisons, oneSided };
}

export function packStops({ arms }: Figures): PackedStops {
  if (!arms.some(({ stop }) => stop)) return undefined;
  return arms.map(({ stop }) => (stop ? [stop.after, STOP_REASONS.indexOf(stop.reason)] : null));
}

export function packPooled({ pooled }: Figures): z.output<typeof packedPooled> {
  return pooled?.map((one) => [one.baseline, one.arm, packInterval(one.range), packComparison(one)]);
}

export function unpackPooled(packed: z.output<typeof packedPooled>): Figures["pooled"] {
  return packed?.map(([baseline, arm, range, paired]) => {
    return { baseline, arm, ...unpackComparison(paired), range: unpackInterval(range) };
  });
}

export function packModels({ modelComparisons }: Figures): z.output<typeof packedModels> {
  return modelComparisons?.map((one) => [one.baseline, one.arm, packComparison(one)]);
}

export function unpackModels(packed: z.output<typeof packedModels>): Figures["modelComparisons"] {
  return packed?.map(([baseline, arm, paired]) => ({ baseline, arm, ...unpackComparison(paired) }));
}

/** The arms whose answers are identical to their baseline's, in `comparisons`, `pooled` and `modelComparisons`. */
export const packedIdentical = z.array(z.array(count)).optional();

export function packIdentical(figures: Figures): z.output<typeof packedIdentical> {
  const lists = comparisonLists(figures).map((list) => list.filter(({ identical }) => identical).map(({ arm }) => arm));
  return lists.flat().length > 0 ? lists : undefined;
}

export function markIdentical(figures: Figures, packed: z.output<typeof packedIdentical> = []): void {
  for (const [index, list] of comparisonLists(figures).entries()) {
    const arms = new Set(packed[index]);
    for (const comparison of list) if (arms.has(comparison.arm)) comparison.identical = true;
  }
}

function comparisonLists({ comparisons, pooled = [], modelComparisons = [] }: Figures): Comparison[][] {
  return [comparisons, pooled, modelComparisons];
}

/** Rounds as the table does, so that a shown value is not rounded twice. */
export function thousandths(share: number): number {
  return Math.round(10 * Number(points(share)));
}

export function packComparison(paired: Paired): z.output<typeof packedComparison> {
  const { questions, fixed, broken, difference, interval, questionsToTell, p, verdict } = paired;
  return [
    questions,
    fixed,
    broken,
    thousandths(difference),
    packInterval(interval),
    questionsToTell,
    // Rounded up, so that p stays on its side of 0.05.
    p === null ? null : Math.min(1000, Math.ceil(1000 * p)),
    verdict && VERDICTS.indexOf(verdict),
    paired.unreadable,
    paired.draws,
    Math.round(100 * paired.designEffect),
  ];
}

function unpackComparison(packed: z.output<typeof packedComparison>): Paired {
  const [questions, fixed, broken, difference, interval, questionsToTell, p, verdict, unreadable, draws, effect] =
    packed;
  return {
    questions,
    fixed,
    broken,
    difference: difference / 1000,
    interval: unpackInterval(interval),
    unreadable,
    draws,
    designEffect: effect / 100,
    questionsToTell,
    p: p === null ? null : p / 1000,
    holmP: null,
    verdict: verdict === null ? null : at(VERDICTS, verdict),
  };
}

function packInterval([low, high]: Interval): Interval {
  return [thousandths(low), thousandths(high)];
}

function unpackInterval([low, high]: Interval): Interval {
  return [low / 1000, high / 1000];
}
