// Macro-F1, each class's precision and recall, and the most confused pairs.
import type { z } from "zod";
import { getOrMake, mean, sum } from "../core/lists.ts";
import type { classScoresSchema } from "./summary-schema.ts";

const MAX_CONFUSIONS = 10;

type ClassScores = z.output<typeof classScoresSchema>;

/** By the right class, how often each class was the answer. The answer is null where there was none. */
export type ConfusionCounts = Map<string, Map<string | null, number>>;

export function countAnswer(counts: ConfusionCounts, gold: string, answer: string | null): void {
  const answers = getOrMake(counts, gold, () => new Map<string | null, number>());
  answers.set(answer, (answers.get(answer) ?? 0) + 1);
}

/**
 * Pools the repeats. As in scikit-learn, the mean is over the classes that are right or answered at least once, and a
 * share of nothing is 0. A missing answer lowers its class's recall. Undefined if nothing was counted.
 */
export function scoreClasses(repeats: readonly ConfusionCounts[]): ClassScores | undefined {
  const totals = new Map<string, { right: number; answers: number; picks: number }>();
  const totalsOf = (name: string): { right: number; answers: number; picks: number } =>
    getOrMake(totals, name, () => ({ right: 0, answers: 0, picks: 0 }));
  const confusions = new Map<string, ClassScores["confusions"][number]>();
  for (const [gold, answers] of repeats.flatMap((counts) => [...counts])) {
    totalsOf(gold).answers += sum(answers.values());
    for (const [answer, count] of answers) {
      if (answer === null) continue;
      totalsOf(answer).picks += count;
      if (answer === gold) totalsOf(gold).right += count;
      else getOrMake(confusions, JSON.stringify([gold, answer]), () => ({ gold, answer, count: 0 })).count += count;
    }
  }
  if (totals.size === 0) return undefined;
  const classes = inKeyOrder(totals).map(([name, { right, answers, picks }]) => {
    return {
      name,
      answers,
      precision: right / (picks || 1),
      recall: right / (answers || 1),
      f1: (2 * right) / (answers + picks),
    };
  });
  const pairs = inKeyOrder(confusions).map(([, pair]) => pair);
  return {
    macroF1: mean(classes.map(({ f1 }) => f1)),
    classes,
    confusions: pairs.sort((a, b) => b.count - a.count).slice(0, MAX_CONFUSIONS),
  };
}

/** So that no figure depends on the order in which items ended. */
function inKeyOrder<Value>(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}
