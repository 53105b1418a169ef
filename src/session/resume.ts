// The stored run that a new one goes on from.
import type { Cost } from "../core/item.ts";
import type { Plan } from "../experiment/plan.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { Experiment } from "../experiment/schema.ts";
import type { Store } from "../storage/store.ts";

/** `experiment` is pinned. */
export async function latestUnfinished(
  store: Pick<Store, "listRuns">,
  experiment: Experiment,
  { reuse, fresh }: { reuse: boolean; fresh: boolean },
): Promise<RunRecord | undefined> {
  const wanted = inOneOrder(experiment);
  return (await store.listRuns()).find(
    (run) =>
      run.status !== "finished" &&
      !run.opened &&
      run.environment.reuse === reuse &&
      (run.environment.fresh ?? false) === fresh &&
      inOneOrder(run.experiment) === wanted,
  );
}

/** The run of that id, unless `experiment` adds nothing to it: that is the same experiment run anew. */
export async function extendedRun(
  store: Pick<Store, "getRecord">,
  id: string | undefined,
  experiment: Experiment,
): Promise<RunRecord | undefined> {
  const run = id === undefined ? undefined : await store.getRecord(id);
  // A run file leaves out a served model's path and address, so those may differ in a run that adds nothing.
  const described = ({ models, ...rest }: Experiment): string =>
    inOneOrder({ ...rest, models: models.map((model) => (model.endpoint === undefined ? model : "served")) });
  const isRepeated = run?.status === "finished" && described(run.experiment) === described(experiment);
  return isRepeated ? undefined : run;
}

/**
 * The stored run with this id. One that an earlier release began is deleted if a correction has changed its questions,
 * since its items point into their list. Its cached answers are still found.
 */
export async function storedRun(store: Store, id: string, { questions }: Plan): Promise<RunRecord | undefined> {
  const run = await store.getRecord(id);
  if (!run?.migratedFrom || run.status === "finished") return run;
  if (inOneOrder(await store.getAskedQuestions(id)) === inOneOrder(questions)) return run;
  await store.deleteRun(id);
  return undefined;
}

/** The work that is not counted again. A journal gives back what each of its answers took. */
export function carriedCost({ cost }: RunRecord, journals: boolean): Cost {
  return journals ? { ...cost, computedTokens: 0, passes: 0 } : cost;
}

function inOneOrder(whole: object): string {
  return JSON.stringify(whole, (_, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
