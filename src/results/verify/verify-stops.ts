// Checks that each arm of a run was asked the first questions of its sample, and stopped where the rule says.
import { AS_GIVEN } from "../../core/grid-axes.ts";
import { at, groupBy } from "../../core/lists.ts";
import type { Stop } from "../../experiment/plan-schema.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { marginOf, stopsEarly } from "../../experiment/settings.ts";
import { cohortAfter } from "../../runner/schedule.ts";
import { StoppingRule } from "../../stats/stopping-rule.ts";
import { drawsIn, type TalliedArm } from "../../stats/summary.ts";

/** Far more than a dataset may have. It bounds the work that a false position can cause. */
const MAX_POSITION = 2e6;

interface StoppedRun {
  status: string;
  questions: readonly { dataset: string; id: string; draw?: number; position?: number }[];
  arms: readonly { stop?: Stop; items: readonly { question: number }[] }[];
}

/** When the time ran out cannot be checked, only that it ran out for all open arms at once. The verdicts hold whenever it did. */
export function stopProblems(run: StoppedRun, experiment: Experiment, tallied: readonly TalliedArm[]): string[] {
  const problems = new Map<number, string>();
  const report = (arm: number, text: string): void => {
    if (!problems.has(arm)) problems.set(arm, `arms[${arm}] (${at(tallied, arm).label}) ${text}.`);
  };
  for (const [arm, { stop }] of run.arms.entries()) {
    if (stop?.reason === "time" && experiment.minutes === undefined) report(arm, "ran out of time, but had no limit");
    if (stop?.reason === "decided" && experiment.until !== "decided") report(arm, "stopped, but was to ask everything");
  }
  if (!stopsEarly(experiment)) return [...problems.values()];

  const rule = new StoppingRule(tallied, drawsIn(run.questions), marginOf(experiment), experiment.baseline);
  const samples = groupBy(run.questions, ({ dataset }) => dataset);
  const turns = groupBy(tallied.keys(), (arm) => JSON.stringify([at(tallied, arm).model, at(tallied, arm).dataset]));
  for (const arms of turns.values()) {
    const sample = samples.get(at(tallied, at(arms, 0)).dataset) ?? [];
    const ids = new Map(
      sample.flatMap(({ id, position }) => (position === undefined ? [] : [[position, id] as const])),
    );
    const reached = new Map(arms.map((arm) => [arm, checkPrefix(arm, ids.size)]));
    const stopOf = (arm: number): Stop | undefined => at(run.arms, arm).stop;

    let [open, asked] = [arms, 0];
    while (open.length > 0) {
      const positions = cohortAfter(asked, Infinity);
      asked += positions.length;
      const decided = new Set(
        rule.look(
          open,
          positions.flatMap((position) => ids.get(position) ?? []),
        ),
      );
      const isTimeUp = open.some((arm) => stopOf(arm)?.reason === "time" && stopOf(arm)?.after === asked);
      open = open.filter((arm) => {
        const stop = stopOf(arm);
        const due = experiment.until === "decided" && decided.has(arm) ? "decided" : isTimeUp ? "time" : undefined;
        const goesOn = (stop?.after ?? reached.get(arm) ?? 0) > asked;
        if (goesOn && due) report(arm, `should have stopped after ${asked} questions`);
        if (!goesOn && stop && (stop.after !== asked || stop.reason !== due))
          report(arm, `has no reason to stop after ${stop.after} questions`);
        if (goesOn && asked > MAX_POSITION) report(arm, "goes on beyond any sample");
        return goesOn && !problems.has(arm);
      });
    }
  }
  return [...problems.values()];

  /** Returns how far into the sample the arm's items go. */
  function checkPrefix(arm: number, sampleSize: number): number {
    const { items, stop } = at(run.arms, arm);
    const reached = items.reduce(
      (most, item) => Math.max(most, 1 + (run.questions[item.question]?.position ?? Infinity)),
      0,
    );
    const due = stop?.after ?? (run.status === "finished" ? sampleSize : reached);
    // Another option count may leave questions out.
    const isWhole = at(tallied, arm).options === AS_GIVEN;
    if (isWhole ? reached !== due || items.length !== due : reached > (stop?.after ?? MAX_POSITION))
      report(arm, "has other questions than the first of its sample, up to its stop");
    return reached;
  }
}
