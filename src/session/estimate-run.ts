// Estimates a run's calls, tokens, downloads and time before it starts.
import { noCost } from "../core/item.ts";
import { at, sum } from "../core/lists.ts";
import { MAX_LETTERS } from "../core/model.ts";
import { hasAnswer } from "../core/question.ts";
import { approximateTokenizer } from "../engines/approximate-tokenizer.ts";
import type { ResolvedModel } from "../engines/engine.ts";
import { estimateCost } from "../estimate/dry-run.ts";
import type { ModelEstimate, RunEstimate } from "../estimate/estimate-text.ts";
import { checkRunFileSize } from "../estimate/run-file-size.ts";
import { methodsOf } from "../experiment/arms.ts";
import { makePlan } from "../experiment/plan.ts";
import { withGpuLock } from "../recovery/locks.ts";
import { memoryCache } from "../runner/answer-cache.ts";
import { runModel } from "../runner/runner.ts";
import type { RunContext, RunOptions } from "./context.ts";
import { withLoadedModel } from "./load-model.ts";
import { loadSpeed, storeSpeed } from "./measured-speed.ts";
import { type PlannedRun, planRun, type PreparedRun, resolveModels, usesGpu } from "./prepare.ts";

/** A speed test ends with the first reply after `seconds`. */
const SPEED_TEST = { seconds: 3, questions: 8 };
/** With fewer items, each would have to take over 10 MB with its prompts, or 1 MB without, to overflow a run file. */
const ALWAYS_FITS = { withPrompts: 100, items: 500 };

export interface EstimateOptions extends Pick<RunOptions, "reuse" | "withPrompts" | "writesFile" | "llamaServer"> {
  /** Test the speed of a model that is downloaded but has never been timed. */
  testSpeed?: boolean;
}

/** Needs the models' tokenizers, but not their weights, a GPU or a server. */
export async function estimateRun(given: unknown, options: EstimateOptions, context: RunContext): Promise<RunEstimate> {
  const purpose = { estimateOnly: true, llamaServer: options.llamaServer };
  const prepared = await resolveModels(await planRun(given, context, purpose), context, purpose);
  const estimate = await estimatePrepared(prepared, options, context);
  if (options.writesFile ?? true) checkRunFileSize(estimate.models, options.withPrompts);
  return estimate;
}

/** Throws if the run's file would be too large. */
export async function checkFileFits({ plan, loaded }: PlannedRun, withPrompts = false): Promise<void> {
  // DEBIAS and EoT record about as many probabilities as the square of the number of options.
  const weight = plan.questions.reduce((most, { options }) => Math.max(most, (options.length / MAX_LETTERS) ** 2), 1);
  if (weight * sum(plan.arms.map(({ size }) => size)) < (withPrompts ? ALWAYS_FITS.withPrompts : ALWAYS_FITS.items))
    return;
  const { models } = plan.experiment;
  // Every model is asked the same.
  const expected = await estimateCost(plan, loaded, at(models, 0).name, approximateTokenizer(), false);
  const estimates = models.map(() => expected);
  checkRunFileSize(estimates, withPrompts);
}

export async function estimatePrepared(
  prepared: PreparedRun,
  { reuse = true, testSpeed = false }: EstimateOptions,
  context: RunContext,
): Promise<RunEstimate> {
  const { plan, loaded } = prepared;
  const models: ModelEstimate[] = [];
  for (const model of prepared.models) {
    const { name, endpoint } = model.source;
    const tokenizer = await model.tokenizer(plan.experiment.context);
    const expected = await estimateCost(plan, loaded, name, tokenizer, reuse, endpoint !== undefined);
    const served =
      endpoint === undefined
        ? undefined
        : { endpoint, wholeTokens: (await estimateCost(plan, loaded, name, tokenizer, false, true)).computedTokens };
    const toDownload = await model.bytesToDownload();
    const speed = (): Promise<number | null> => loadSpeed(context.store, model, expected.generates);
    if (testSpeed && usesGpu(model) && toDownload === 0 && (await speed()) === null)
      await withGpuLock(() => runSpeedTest(model, prepared, context));
    models.push({ name, served, ...expected, toDownload, tokensPerSecond: await speed() });
  }
  const datasets = plan.datasets.map(({ name, sample }) => ({
    name,
    questions: sample.length,
    marked: sample.filter(hasAnswer).length,
  }));
  const { until, minutes } = plan.experiment;
  return {
    models,
    datasets,
    stopping: { until, minutes },
    compares: methodsOf(plan.experiment).length > 1,
    notes: plan.notes,
  };
}

async function runSpeedTest(resolved: ResolvedModel, { plan, loaded }: PlannedRun, context: RunContext): Promise<void> {
  const { experiment } = plan;
  const limit = Math.min(SPEED_TEST.questions, experiment.limit ?? Infinity);
  const cost = noCost();
  const timeUp = new AbortController();
  const ignore = (): void => undefined;
  const shortPlan = makePlan({ ...experiment, repeats: 1, limit }, loaded, plan.resolveMethod);
  await withLoadedModel(resolved, { reuse: true, context: experiment.context }, context, ({ model }) =>
    runModel(shortPlan, resolved.source.name, model, {
      ...{ onItem: ignore, onFitted: ignore, onWritten: ignore, afterCohort: ignore },
      cache: memoryCache(),
      withPrompts: false,
      cost,
      afterReply() {
        if (cost.seconds > SPEED_TEST.seconds) timeUp.abort();
        return Promise.resolve();
      },
      signal: AbortSignal.any([timeUp.signal, ...(context.signal ? [context.signal] : [])]),
    }).catch((error: unknown) => {
      if (!timeUp.signal.aborted) throw error;
    }),
  );
  await storeSpeed(context.store, resolved, noCost(), cost);
}
