// A run's verdicts as numbers, for programs.
import { counted } from "../core/format-text.ts";
import { acrossModels, acrossPrompts } from "../core/grid-axes.ts";
import { at, mean, sum } from "../core/lists.ts";
import { type ComparedPlaces, comparedPlaces } from "../stats/baselines.ts";
import type { Paired } from "../stats/paired-comparison.ts";
import type { Comparison, OneSided } from "../stats/summary.ts";
import { type MethodResult, methodResults } from "./method-result.ts";
import { withModelLabels } from "./model-labels.ts";
import type { ArmResult, RunRecord } from "./run-record.ts";

/** One side of a comparison. `model` is the model's label, if it has one. */
export interface VerdictSide extends Pick<ArmResult, "model" | "dataset" | "prompt" | "options" | "shots"> {
  method: string;
  label: string;
  accuracy: number | null;
}

/** Shares run from 0 to 1. If the two sides had no question to compare on, the figures are absent. */
export interface Verdict extends Partial<Omit<Paired, "verdict">> {
  /** A method against the baseline method, the same over all prompts, a model against the first, or run B against A. */
  kind: "method" | "pooled" | "model" | "run";
  subject: VerdictSide;
  baseline: VerdictSide | null;
  verdict: Paired["verdict"];
  /** Why the comparison does not cover every question that was asked. Null if it does. */
  gap: string | null;
  /** Whether a side stopped early: at a verdict, which may have been another comparison's, or when time ran out. */
  stoppedEarly?: boolean;
}

/** Lists every comparison that the experiment calls for, whether or not it could be made. */
export function listVerdicts(given: RunRecord): Verdict[] {
  const run = withModelLabels(given);
  const groups = methodResults(run);
  const unfinished = run.status === "finished" ? null : "the run did not finish";

  /** Each side is one method, with a result for each of the prompts that are pooled. */
  function judging(kind: Verdict["kind"], comparisons: readonly Comparison[] = [], oneSided: readonly OneSided[] = []) {
    const byArm = new Map(comparisons.map((comparison) => [comparison.arm, comparison]));
    const leftOut = new Map(oneSided.map(({ arm, onlyArm, onlyBaseline }) => [arm, onlyArm + onlyBaseline]));
    return (baseline: readonly MethodResult[], subject: readonly MethodResult[]): Verdict => {
      const arms = [...baseline, ...subject].flatMap((result) => result.arms);
      return {
        verdict: null,
        ...byArm.get(at(subject, 0).row.arm),
        kind,
        subject: pooledSide(subject),
        baseline: pooledSide(baseline),
        gap: describeGap(arms, sum(subject.map(({ row }) => leftOut.get(row.arm) ?? 0))) ?? unfinished,
        stoppedEarly: arms.some(({ stop }) => stop),
      };
    };
  }
  const ofMethod = judging("method", run.comparisons, run.oneSided);
  const ofPooled = judging("pooled", run.pooled, run.oneSided);
  const ofModel = judging("model", run.modelComparisons, run.modelOneSided);
  const column = (same: readonly MethodResult[][], place: number): MethodResult[] =>
    same.map((group) => at(group, place));
  const placesIn = (group: readonly MethodResult[]): ComparedPlaces[] =>
    comparedPlaces(
      group.map(({ arm }) => arm),
      run.experiment.baseline,
    );

  return [
    ...acrossModels(groups, ({ arm }) => arm).flatMap(([first = [], ...others]) =>
      others.flatMap((group) => group.map((result, place) => ofModel([at(first, place)], [result]))),
    ),
    ...(run.pooled ? acrossPrompts(groups, ({ arm }) => arm) : []).flatMap((same) =>
      placesIn(at(same, 0)).map(([baseline, place]) => ofPooled(column(same, baseline), column(same, place))),
    ),
    ...groups.flatMap((group) =>
      placesIn(group).map(([baseline, place]) => ofMethod([at(group, baseline)], [at(group, place)])),
    ),
  ];
}

export function toVerdictSide(arm: ArmResult, accuracy: number | null): VerdictSide {
  const { model, dataset, prompt, options, shots, method, label } = arm;
  return { model, dataset, prompt, options, shots, method, label, accuracy };
}

/** `oneSided` is the number of questions that only one side answered soundly. */
export function describeGap(arms: readonly ArmResult[], oneSided: number): string | null {
  const failed = sum(arms.map(({ outcomes }) => outcomes.failed ?? 0));
  if (failed > 0) return `${counted(failed, "answer")} failed`;
  return oneSided > 0 ? `only one side could take ${counted(oneSided, "question")}` : null;
}

function pooledSide(results: readonly MethodResult[]): VerdictSide {
  const accuracies = results.flatMap(({ row }) => row.accuracy ?? []);
  const side = toVerdictSide(at(results, 0).arm, accuracies.length > 0 ? mean(accuracies) : null);
  return results.length > 1 ? { ...side, prompt: undefined } : side;
}
