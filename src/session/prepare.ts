import { resolveMethod } from "../methods/registry.ts";
import { at } from "../core/lists.ts";
import { megabytes } from "../core/format-text.ts";
import { formatCheckUp } from "../datasets/check-up.ts";
import { allModels, type ModelEntry, modelNamed } from "../engines/catalogue.ts";
import { type EndpointSpec, isServed } from "../engines/server-access.ts";
import { f32Twin, obstacle } from "../engines/gpu-requirements.ts";
import { type Gpu, probeGpu } from "../engines/gpu.ts";
import type { LoadedDataset } from "../experiment/dataset-plan.ts";
import { makePlan, type Plan } from "../experiment/plan.ts";
import { hasUsualInstruction, parseExperiment } from "../experiment/schema.ts";
import { pinDataset, type PinnedDataset, pinModel, type PinnedModel } from "./pin.ts";
import type { RunContext } from "./run.ts";

export interface Prepared {
  plan: Plan;
  loaded: LoadedDataset[];
  /** Those that run in this browser. */
  models: PinnedModel[];
  /** Those that a server runs. None has been contacted yet. */
  endpoints: EndpointSpec[];
  notes: string[];
}

/** Makes every check that it can before any large download, the user's own mistakes first. `check` sees the models before their files are fetched. */
export async function prepare<Checked>(
  given: unknown,
  { store, held, site, signal, onEvent }: RunContext,
  check: (models: ModelEntry[]) => Promise<Checked>,
): Promise<Prepared & { checked: Checked }> {
  const transfer = { site, signal };
  const experiment = parseExperiment(given);
  const chosen = await Promise.all(
    experiment.models
      .filter((spec) => !isServed(spec))
      .map(async ({ name, pin }) => ({ entry: await modelNamed(name), pin })),
  );
  const onProgress = (text: string, fraction: number | null): void => onEvent({ kind: "data", text, fraction });
  const data = { ...transfer, store, held, onProgress, isSent: experiment.models.some(isServed) };
  const datasets: PinnedDataset[] = [];
  for (const spec of experiment.datasets) {
    const dataset = await pinDataset(spec, hasUsualInstruction(experiment), data);
    onEvent({ kind: "check-up", lines: formatCheckUp(spec.name, dataset.summary) });
    datasets.push(dataset);
  }
  const loaded = datasets.map((dataset) => dataset.loaded);
  const unpinned = makePlan({ ...experiment, datasets: datasets.map(({ spec }) => spec) }, loaded, resolveMethod);

  const entries = chosen.map(({ entry }) => entry);
  const checked = await check(entries);
  const models = await Promise.all(
    chosen.map(({ entry, pin }) =>
      pinModel(entry, pin, {
        ...transfer,
        admit: (opened) => check([opened]),
        onProgress: (bytes) => onProgress(`Reading ${entry.name}: ${megabytes(bytes)} MB`, null),
      }),
    ),
  );
  const pinned = models.map(({ entry, files }) => ({ name: entry.name, pin: files.hash }));
  let next = 0;
  const specs = experiment.models.map((spec) => (isServed(spec) ? spec : at(pinned, next++)));
  // A model that is quantised by default has gained that in its name, which its arms must have too.
  const isRenamed = specs.some(({ name }, index) => name !== at(experiment.models, index).name);
  const plan = isRenamed
    ? makePlan(parseExperiment({ ...unpinned.experiment, models: specs }), loaded, resolveMethod)
    : unpinned;
  plan.experiment.models = specs;
  const endpoints = plan.experiment.models.filter(isServed);
  const notes = [...models.flatMap(({ entry }) => entry.note ?? []), ...datasets.flatMap((dataset) => dataset.notes)];
  return { plan, loaded, models, endpoints, notes, checked };
}

/** This browser's GPU, if it can run them all. */
export async function gpuFor(models: readonly ModelEntry[]): Promise<Gpu> {
  const gpu = await probeGpu();
  for (const entry of models) {
    const reason = obstacle(entry, gpu, entry.f16 ? f32Twin(entry, await allModels()) : undefined);
    if (reason !== null) throw new Error(reason);
  }
  return gpu;
}
