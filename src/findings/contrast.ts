// Pairs two methods' answers question by question, within one result or across two.
import { at, mean, sum } from "../core/lists.ts";
import { catalogueSet } from "../datasets/sources/catalogue.ts";
import type { MethodResult } from "../results/method-result.ts";
import { percent, perItem, signed } from "../results/report/format-numbers.ts";
import { type Answers, joinPairs, type Pair, shareOf, soundPairs } from "../stats/paired-comparison.ts";
import { drawShown } from "../stats/summary.ts";
import type { Figure } from "./finding.ts";
import { MARKS, type Result } from "./result.ts";

/** One method in one group of a result. */
export interface Side extends MethodResult {
  result: Result;
}

/** A figure before it is tested. */
export interface Contrast extends Omit<Figure, "decides" | "questions" | "gap"> {
  results: Result[];
  /** By question id. */
  pairs: Map<string, Pair>;
  /** The most marks that a side has for one question. */
  repeats: number;
  /** What the pairs' mean difference is multiplied by. */
  scale: number;
}

/** "CommonsenseQA, 20 options". */
export function describeSetting({ result, arm }: Side): string {
  const { source } = at(result.link.experiment.datasets, 0);
  const title = catalogueSet(source)?.title.replace(/ \(.*/, "") ?? source;
  return title + (typeof arm.options === "number" ? `, ${arm.options} options` : "");
}

export function contrast(baseline: Side, side: Side, setting = describeSetting(side)): Contrast {
  const pairs = pairAnswers(baseline, side);
  return {
    experiment: side.result.name,
    setting,
    method: side.method,
    results: [baseline.result, side.result],
    pairs,
    repeats: Math.max(baseline.arms.length, side.arms.length),
    scale: 1,
    scores: pairs.size > 0 ? accuracies(pairs) : change([baseline, side], ({ row }) => percent(row.accuracy)),
    ...costs([[baseline], [side]]),
  };
}

/** Several wordings' comparisons as one, in which a question counts once. */
export function pooledContrast(wordings: readonly [Side, Side][], setting: string): Contrast {
  const each = wordings.map(([baseline, side]) => contrast(baseline, side, setting));
  const pairs = new Map<string, Pair>();
  for (const [id, pair] of each.flatMap((one) => [...one.pairs])) {
    const earlier = pairs.get(id);
    pairs.set(id, earlier ? joinPairs(earlier, pair) : pair);
  }
  return {
    ...at(each, 0),
    pairs,
    repeats: sum(each.map(({ repeats }) => repeats)),
    scores: accuracies(pairs),
    ...costs([wordings.map(([baseline]) => baseline), wordings.map(([, side]) => side)]),
  };
}

/**
 * How much larger a method's gain is in the second comparison than in the first. For gains b − a and d − c, that is
 * twice the mean of a and d, less the mean of b and c, which is a paired comparison with two marks on each side.
 */
export function gainContrast(first: [Side, Side], second: [Side, Side], setting: string): Contrast {
  const [early, late] = [pairAnswers(...first), pairAnswers(...second)];
  const both = [...late].flatMap(([id, pair]) => {
    const other = early.get(id);
    return other ? [{ id, early: other, late: pair }] : [];
  });
  const gain = (key: "early" | "late"): string =>
    signed(mean(both.map((one) => shareOf(one[key][1], "right") - shareOf(one[key][0], "right"))));
  const between = contrast(first[1], second[1], setting);
  return {
    ...between,
    pairs: new Map(both.map(({ id, early: [a, b], late }) => [id, joinPairs([b, a], late)])),
    repeats: 2 * between.repeats,
    scale: 2,
    scores: `gain ${change(["early", "late"] as const, gain)}`,
  };
}

function pairAnswers(baseline: Side, side: Side): Map<string, Pair> {
  const base = answersOf(baseline);
  return new Map(
    [...answersOf(side)].flatMap(([id, answers]) => {
      const other = base.get(id);
      return other ? soundPairs([[other, answers]]).pairs.map((pair) => [id, pair] as const) : [];
    }),
  );
}

function answersOf({ result, row, arm, arms }: Side): Map<string, Answers> {
  const repeats = result.arms.slice(row.arm, row.arm + arms.length);
  return new Map(
    result.ids.map((id, position) => {
      const marks = repeats.flatMap(({ marks }) => MARKS[marks.charAt(position)] ?? []);
      return [id, { marks, draw: drawShown(arm, at(result.draws, position)) }];
    }),
  );
}

function accuracies(pairs: ReadonlyMap<string, Pair>): string {
  return change([0, 1] as const, (side) =>
    percent(mean([...pairs.values()].map((pair) => shareOf(pair[side], "right")))),
  );
}

function costs(sides: readonly Side[][]): Pick<Figure, "calls" | "tokens"> {
  const perQuestion = (key: "calls" | "promptTokens", digits: number): string =>
    change(sides, (all) =>
      perItem(sum(all.map(({ row }) => row.cost[key])), sum(all.map(({ row }) => row.items)), digits),
    );
  return { calls: perQuestion("calls", 1), tokens: perQuestion("promptTokens", 0) };
}

function change<T>(sides: readonly T[], format: (side: T) => string): string {
  return sides.map(format).join("→");
}
