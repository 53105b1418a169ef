// Decides which stored run a new one continues, and what it takes over. These functions are pure.
import { type Cost, noCost } from "../core/item.ts";
import { type Experiment, parseExperiment } from "../experiment/schema.ts";
import { mayBatch, mergeRestarts } from "../recovery/restarts.ts";
import type { Restart, RunRecord } from "../results/run-record.ts";
import type { AnswerSet } from "../runner/server-answer-set.ts";
import type { RunOptions } from "./context.ts";

/** The first of `runs` that is an unfinished run of this pinned experiment, with the same use of the cache. */
export function findUnfinishedRun(
  runs: readonly RunRecord[],
  experiment: Experiment,
  { reuse = true, fresh = false }: RunOptions,
): RunRecord | undefined {
  return runs.find(
    (run) =>
      run.status !== "finished" &&
      !run.opened &&
      run.environment.reuse === reuse &&
      (run.environment.fresh ?? false) === fresh &&
      isSameExperiment(run.experiment, experiment),
  );
}

export interface RunState {
  experiment: Experiment;
  options: RunOptions;
  /** The stored run that this one resumes. */
  resumed?: RunRecord;
  /** The stored run that `options.extends` names. */
  extended?: RunRecord;
  /** Whether `resumed` was found by its experiment, and not by its id. */
  isResumedByMatch?: boolean;
}

export interface RunSettings {
  reuse: boolean;
  fresh: boolean;
  reproduces: string | undefined;
  /** No answer is reused, but each is kept in a journal so that the run can be resumed. */
  usesJournal: boolean;
  /** Whether the run reads and writes the answers that all runs share. */
  sharesAnswers: boolean;
  /** Servers' earlier answers, which may be reused if the servers still answer the same. */
  answerSets: AnswerSet[];
  /** The id of the run whose recorded answers may be kept. */
  extends: string | undefined;
  restarts: Restart[];
  batch: boolean;
  /** The work that the run starts with, since it will not be done again. */
  cost: Cost;
  /** Whether the run's tokens and seconds tell the device's speed. */
  measuresSpeed: boolean;
}

export function decideSettings({ experiment, options, resumed, extended, isResumedByMatch }: RunState): RunSettings {
  const { reuse = true, fresh = false } = resumed?.environment ?? options;
  const { restarts = [], reproduces = resumed?.environment.reproduces } = options;
  const usesJournal = !reuse || experiment.timed;
  const sharesAnswers = !usesJournal && !fresh;
  const addedTo = reuse && !fresh && extended && !repeats(experiment, extended) ? extended : undefined;
  const continued = resumed ?? (sharesAnswers ? addedTo : undefined);
  // A command counts only its own work, whether the shared answers that it finds are from this run or another.
  const countsAnew = isResumedByMatch && sharesAnswers && restarts.length === 0;
  const cost = resumed && !countsAnew ? resumed.cost : noCost();
  return {
    reuse,
    fresh,
    reproduces,
    usesJournal,
    sharesAnswers,
    answerSets: continued?.answerSets ?? [],
    extends: resumed ? resumed.extends : addedTo?.id,
    restarts: mergeRestarts(resumed?.restarts, restarts),
    batch: mayBatch(restarts),
    // An answer from a journal counts its tokens and passes again, but takes no time.
    cost: usesJournal ? { ...cost, computedTokens: 0, passes: 0 } : cost,
    measuresSpeed: reuse && !options.singleQuestion && !(usesJournal && resumed),
  };
}

/** Whether the experiment adds nothing to a finished run, and so is that run made anew. */
function repeats(experiment: Experiment, run: RunRecord): boolean {
  // A run file leaves out a served model's path and address, so those may differ.
  const withoutServers = ({ models, ...rest }: Experiment): object => {
    return { ...rest, models: models.map((model) => (model.endpoint === undefined ? model : "served")) };
  };
  return run.status === "finished" && isSameExperiment(run.experiment, experiment, withoutServers);
}

/** Both are parsed first, so that a run stored before a key existed has that key's default. */
function isSameExperiment(stored: unknown, wanted: Experiment, select = (all: Experiment): object => all): boolean {
  try {
    return isSameJson(select(parseExperiment(stored)), select(parseExperiment(wanted)));
  } catch {
    // An experiment that this release cannot read is not the one that it is running.
    return false;
  }
}

/** Ignores the order of keys. */
export function isSameJson(a: object, b: object): boolean {
  return sortedJson(a) === sortedJson(b);
}

/** JSON with every object's keys in order. */
export function sortedJson(object: object): string {
  const sortKeys = (_: string, value: unknown): unknown =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  return JSON.stringify(object, sortKeys);
}
