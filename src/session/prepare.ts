// Pins an experiment's datasets and models, and makes every check that can be made before weights are downloaded.
import { InputError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { formatCheckUp } from "../datasets/check-up.ts";
import { engineFor, type Host, type ModelSource, type ResolvedModel } from "../engines/engine.ts";
import { isServed } from "../engines/servers/access.ts";
import type { LoadedDataset } from "../experiment/dataset-plan.ts";
import { capabilityNotes, missingCapabilities } from "../experiment/model-compatibility.ts";
import { makePlan, type Plan } from "../experiment/plan.ts";
import { type Experiment, parseExperiment } from "../experiment/schema.ts";
import { stopsEarly } from "../experiment/settings.ts";
import { loadMethods } from "../sandbox/experiment-methods.ts";
import type { RunContext } from "./context.ts";
import { pinDataset } from "./pin-dataset.ts";

type Purpose = Pick<Host, "access" | "estimateOnly" | "llamaServer" | "allowsSoftwareGpu">;

export interface PlannedRun {
  plan: Plan;
  loaded: LoadedDataset[];
  notes: string[];
}

export interface PreparedRun extends PlannedRun {
  /** In the order in which they run: those on the GPU last, unless later models' stops depend on the first's answers. */
  models: ResolvedModel[];
}

/** This comes before `resolveModels`, so that a mistake in the user's input is reported before a lack of hardware. */
export async function planRun(given: unknown, context: RunContext, purpose: Purpose): Promise<PlannedRun> {
  const { engines, site, onEvent } = context;
  const { experiment, resolve } = await loadMethods(parseExperiment(given));
  for (const source of experiment.models) await engineFor(engines, source).check(source, { ...purpose, site });
  const onProgress = (text: string, fraction: number | null): void => onEvent({ kind: "data", text, fraction });
  const data = { ...context, onProgress, goesToServer: experiment.models.some(isServed) };
  const datasets = [];
  for (const spec of experiment.datasets) {
    const dataset = await pinDataset(spec, experiment, data);
    onEvent({ kind: "check-up", lines: formatCheckUp(spec.name, dataset.summary) });
    datasets.push(dataset);
  }
  const loaded = datasets.map((dataset) => dataset.loaded);
  const plan = makePlan({ ...experiment, datasets: datasets.map(({ spec }) => spec) }, loaded, resolve);
  return { plan, loaded, notes: datasets.flatMap(({ notes }) => notes) };
}

export async function resolveModels(
  { plan: unpinned, loaded, notes }: PlannedRun,
  context: RunContext,
  purpose: Purpose,
): Promise<PreparedRun> {
  const { experiment } = unpinned;
  const resolve = (source: ModelSource): Promise<ResolvedModel> => resolveModel(source, experiment, context, purpose);
  // Requests to a server may cost money, so none is made until the other models are known to be sound.
  const local = await Promise.all(experiment.models.map(async (source) => (isServed(source) ? null : resolve(source))));
  const models = [];
  for (const [index, source] of experiment.models.entries()) models.push(local[index] ?? (await resolve(source)));

  const sources = models.map(({ source }, index) => {
    const { label } = at(experiment.models, index);
    return label === undefined ? source : { ...source, label };
  });
  // A model that is quantised by default has gained a suffix, which its arms must have too.
  const isRenamed = sources.some(({ name }, index) => name !== at(experiment.models, index).name);
  const plan = isRenamed
    ? makePlan(parseExperiment({ ...experiment, models: sources }), loaded, unpinned.resolveMethod)
    : unpinned;
  plan.experiment.models = sources;
  const inRunOrder = stopsEarly(experiment)
    ? models
    : models.toSorted((a, b) => Number(usesGpu(a)) - Number(usesGpu(b)));
  const modelNotes = models.flatMap((model) => model.notes);
  const limitNotes = models.flatMap((model) => capabilityNotes(model, experiment));
  return { plan, loaded, notes: [...modelNotes, ...notes, ...limitNotes], models: inRunOrder };
}

/** Throws if the model lacks a capability that the experiment needs. */
export async function resolveModel(
  source: ModelSource,
  experiment: Experiment,
  { engines, site, signal, onEvent }: RunContext,
  purpose: Purpose,
): Promise<ResolvedModel> {
  const host: Host = { ...purpose, site, signal, onStatus: (text) => onEvent({ kind: "data", text, fraction: null }) };
  const model = await engineFor(engines, source).resolve(source, host);
  const missing = missingCapabilities(model.capabilities, experiment);
  if (missing.length === 0) return model;
  const heading = `${source.endpoint ?? "Winnow"} cannot run this experiment with ${source.name}.`;
  throw new InputError([heading, ...missing, ...model.notes].join("\n"));
}

export function usesGpu({ report }: ResolvedModel): boolean {
  return report.gpu !== undefined;
}
