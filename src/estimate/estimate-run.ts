// The plan before a run.
import { noCost } from "../core/item.ts";
import { at, sum } from "../core/lists.ts";
import { hasAnswer } from "../core/question.ts";
import { roughEncoder } from "../engines/openai/approximate-tokenizer.ts";
import type { Gpu } from "../engines/gpu.ts";
import { loadCounter } from "../engines/webllm/tokenizer/load-tokenizer.ts";
import { listDownloads, shipsWithWinnow } from "../engines/webllm/downloads/stored-models.ts";
import { loadModel } from "../engines/webllm/load.ts";
import { memoryCache } from "../runner/answer-cache.ts";
import { methodsOf } from "../experiment/arms.ts";
import { forecast } from "./dry-run.ts";
import { makePlan } from "../experiment/plan.ts";
import { runModel } from "../runner/runner.ts";
import type { ModelOutlook, Outlook } from "./estimate-text.ts";
import { checkRunFileSize } from "./run-file-size.ts";
import type { PinnedModel } from "../session/pin.ts";
import { gpuFor, prepare, type Prepared } from "../session/prepare.ts";
import { withGpu } from "../recovery/locks.ts";
import type { RunContext, RunOptions } from "../session/run.ts";
import { noteSpeed, speedOf } from "./measured-speed.ts";

/** A trial of a model's speed ends after this long, once it has a reply. */
const TRIAL = { seconds: 3, questions: 8 };
/** With fewer items than this, each would have to take over 10 MB with its prompts, or 1 MB without. */
const ALWAYS_FITS = { withPrompts: 100, items: 500 };

export interface LookOptions extends Pick<RunOptions, "reuse" | "withPrompts" | "writesFile"> {
  /** Try out a model that is already here but has never been timed. */
  measure?: boolean;
}

/** It needs the models' tokenizers, but not their weights, nor a GPU. */
export async function lookAhead(given: unknown, options: LookOptions, context: RunContext): Promise<Outlook> {
  const prepared = await prepare(given, context, (models) => gpuFor(models).catch(() => null));
  const outlook = await outlookOf(prepared, prepared.checked, options, context);
  if (options.writesFile ?? true) checkRunFileSize(outlook.models, options.withPrompts);
  return outlook;
}

/** Throws if the run's file would be too large. It needs no tokenizer. */
export async function checkFileFits({ plan, loaded }: Prepared, withPrompts = false): Promise<void> {
  if (sum(plan.arms.map(({ size }) => size)) < (withPrompts ? ALWAYS_FITS.withPrompts : ALWAYS_FITS.items)) return;
  const counter = { encoder: roughEncoder(), context: Infinity };
  const { models } = plan.experiment;
  // Every model is asked the same.
  const expected = await forecast(plan, loaded, at(models, 0).name, counter, false);
  checkRunFileSize(
    models.map(() => expected),
    withPrompts,
  );
}

export async function outlookOf(
  prepared: Prepared,
  gpu: Gpu | null,
  { reuse = true, measure = false }: LookOptions,
  context: RunContext,
): Promise<Outlook> {
  const { plan, loaded } = prepared;
  const models: ModelOutlook[] = [];
  for (const { name, endpoint } of prepared.endpoints) {
    const counter = { encoder: roughEncoder(), context: Infinity };
    const expected = await forecast(plan, loaded, name, counter, reuse);
    const { computedTokens: wholeTokens } = await forecast(plan, loaded, name, counter, false);
    models.push({ name, served: { endpoint, wholeTokens }, ...expected, toDownload: 0, tokensPerSecond: null });
  }
  for (const pinned of prepared.models) {
    const { entry, files } = pinned;
    const counter = await loadCounter(entry, files, plan.experiment.context);
    const expected = await forecast(plan, loaded, entry.name, counter, reuse);
    const [download] = await listDownloads([entry], context.site);
    const toDownload = shipsWithWinnow(entry)
      ? 0
      : sum(files.manifest.records.map(({ nbytes }) => nbytes)) - (download?.bytes ?? 0);

    const speed = async (): Promise<number | null> =>
      gpu && speedOf(context.store, entry.name, gpu, expected.generates);
    if (measure && gpu && toDownload === 0 && (await speed()) === null)
      await withGpu(() => timeModel(pinned, prepared, gpu, context));
    models.push({ name: entry.name, ...expected, toDownload, tokensPerSecond: await speed() });
  }
  const datasets = plan.datasets.map(({ name, sample }) => ({ name, marked: sample.filter(hasAnswer).length }));
  return { models, datasets, compares: methodsOf(plan.experiment).length > 1, notes: plan.notes };
}

async function timeModel(
  { entry, files }: PinnedModel,
  { plan, loaded }: Prepared,
  gpu: Gpu,
  { store, site, signal, onEvent }: RunContext,
): Promise<void> {
  const { experiment } = plan;
  const trial = makePlan(
    { ...experiment, repeats: 1, limit: Math.min(TRIAL.questions, experiment.limit ?? Infinity) },
    loaded,
    plan.resolveMethod,
  );
  const { model, unload } = await loadModel(entry, files, {
    site,
    signal,
    gpu,
    reuse: true,
    mergeBarrier: true,
    context: experiment.context,
    onProgress: (progress) => onEvent({ kind: "model", model: entry.name, progress }),
  });
  const cost = noCost();
  const enough = new AbortController();
  const ignore = (): void => undefined;
  const hooks = { onItem: ignore, onFitted: ignore, onWritten: ignore, afterCohort: ignore };
  const afterReply = (): Promise<void> => {
    if (cost.seconds > TRIAL.seconds) enough.abort();
    return Promise.resolve();
  };
  try {
    const stop = AbortSignal.any([enough.signal, ...(signal ? [signal] : [])]);
    await runModel(trial, entry.name, model, {
      ...hooks,
      cache: memoryCache(),
      withPrompts: false,
      cost,
      afterReply,
      signal: stop,
    });
  } catch (error) {
    if (!enough.signal.aborted) throw error;
  } finally {
    await unload();
  }
  await noteSpeed(store, entry.name, gpu, noCost(), cost);
}
