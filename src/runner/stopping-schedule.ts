// The schedule of a run that stops early: questions in the sample's random order, until a verdict or the time limit.
import type { Cost } from "../core/item.ts";
import { at, groupBy } from "../core/lists.ts";
import type { Stop } from "../experiment/plan-schema.ts";
import type { Plan, PlannedArm } from "../experiment/plan.ts";
import { marginOf } from "../experiment/settings.ts";
import { StoppingRule } from "../stats/stopping-rule.ts";
import { drawsIn, type TalliedArm } from "../stats/summary.ts";
import { cohortAfter, type Schedule } from "./schedule.ts";

/** The run so far. */
export interface RunProgress {
  arms: readonly (TalliedArm & { stop?: Stop })[];
  /** Its `seconds` are the clock. */
  cost: Cost;
  stopArm: (arm: number, stop: Stop) => void;
}

/** A run of the same experiment that this one resumes or reproduces. Where its time ran out, so does this one's. */
export interface EarlierRun {
  finished: boolean;
  /** `items` is how many the arm had counted. */
  arms: readonly { stop?: Stop; items: number }[];
}

/** One model's work on one dataset. */
interface Turn {
  open: PlannedArm[];
  sampleIds: string[];
  asked: number;
  /** Where time ran out in the earlier run, or for the first model. */
  cutAt: number | undefined;
}

/** Returns a function that makes each model's schedule. The models must run in the experiment's order. */
export function stoppingSchedules(
  plan: Plan,
  { arms, cost, stopArm }: RunProgress,
  earlier?: EarlierRun,
): (modelArms: readonly PlannedArm[]) => Schedule {
  const { until, minutes = Infinity, models } = plan.experiment;
  const rule =
    until === "decided"
      ? new StoppingRule(arms, drawsIn(plan.questions), marginOf(plan.experiment), plan.experiment.baseline)
      : null;

  function createTurn(own: PlannedArm[]): Turn {
    const { name, sample } = at(own, 0).dataset;
    const stops = [
      ...own.map(({ index }) => earlier?.arms[index]?.stop),
      ...arms.map(({ model, dataset, stop }) => (model === at(models, 0).name && dataset === name ? stop : undefined)),
    ];
    const cutAt = stops.find((stop) => stop?.reason === "time")?.after;
    return { open: own, sampleIds: sample.map(({ id }) => id), asked: 0, cutAt };
  }

  function stop(turn: Turn, stopped: readonly number[], reason: Stop["reason"]): void {
    const indices = new Set(stopped);
    for (const index of indices) stopArm(index, { reason, after: turn.asked });
    turn.open = turn.open.filter(({ index }) => !indices.has(index));
  }

  /** The clock ends no turn before it has a result, nor before it is as far as it had already come. */
  function obeysClock({ open, asked }: Turn): boolean {
    const isBehind = ({ index }: PlannedArm): boolean =>
      at(arms, index).tally.items < (earlier?.arms[index]?.items ?? 0);
    return asked > 0 && !earlier?.finished && !open.some(isBehind);
  }

  return (modelArms) => {
    const turns = [...groupBy(modelArms, ({ dataset }) => dataset).values()].map(createTurn);
    const modelsLeft = models.length - models.findIndex(({ name }) => name === at(modelArms, 0).arm.model);
    // From the run's start, so that resuming gives a model no second share.
    const deadline = (60 * minutes * (models.length - modelsLeft + 1)) / models.length;
    const isGoing = ({ open, asked, sampleIds }: Turn): boolean => open.length > 0 && asked < sampleIds.length;
    const indicesOf = ({ open }: Turn): number[] => open.map(({ index }) => index);
    let last: { turn: Turn; from: number; began: number } | undefined;

    return {
      next() {
        if (last && rule && isGoing(last.turn)) {
          const { turn, from } = last;
          stop(turn, rule.look(indicesOf(turn), turn.sampleIds.slice(from, turn.asked)), "decided");
        }
        // A model that others follow starts no cohort that would take their time, so that they can answer as many.
        const isLate = cost.seconds + (last && modelsLeft > 1 ? cost.seconds - last.began : 0) >= deadline;
        for (const turn of turns.filter(isGoing)) {
          if (turn.asked >= (turn.cutAt ?? Infinity) || (isLate && obeysClock(turn)))
            stop(turn, indicesOf(turn), "time");
        }
        // The datasets take turns, so that each has a result whenever the run ends.
        const [turn] = turns.filter(isGoing).sort((a, b) => a.asked - b.asked);
        if (!turn) return undefined;
        last = { turn, from: turn.asked, began: cost.seconds };
        const positions = cohortAfter(turn.asked, turn.sampleIds.length);
        turn.asked += positions.length;
        return { arms: turn.open, positions };
      },
    };
  };
}
