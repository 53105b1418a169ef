// Runs each model of a prepared experiment in turn, and records the run as it goes.
import { version } from "../../package.json";
import { messageOf } from "../core/errors.ts";
import type { LoadedModel, ResolvedModel } from "../engines/engine.ts";
import { GpuFault, ModelLoadError } from "../engines/errors.ts";
import { addReport } from "../engines/report.ts";
import { restartNotes } from "../recovery/restart-messages.ts";
import { RunAggregator } from "../results/run-aggregator.ts";
import type { Environment, RunRecord } from "../results/run-record.ts";
import { runModel } from "../runner/runner.ts";
import { type AnswerSet, answerSetFor, withAnswerSet } from "../runner/server-answer-set.ts";
import type { RunContext, RunOptions } from "./context.ts";
import { findEarlierStops } from "./earlier-stops.ts";
import { createQuotaGuard, type StartedRun } from "./full-storage.ts";
import { withLoadedModel } from "./load-model.ts";
import { storeSpeed } from "./measured-speed.ts";
import type { PreparedRun } from "./prepare.ts";
import { loadRecordedItems } from "./recorded-items.ts";
import { Recorder } from "./recorder.ts";
import type { RunSettings } from "./resume.ts";
import { createRunAnswerCache } from "./run-answer-cache.ts";

type Options = RunOptions & RunSettings & { id: string; resumed: RunRecord | undefined };

export async function runModels(prepared: PreparedRun, options: Options, context: RunContext): Promise<RunRecord> {
  const { plan, models } = prepared;
  const { id, resumed, restarts, cost, reuse, batch, largestChunk, mergeBarrier, threads } = options;
  const { store, runSink = store, signal, pauses, heartbeat, onEvent } = context;
  const loading = { context: plan.experiment.context, reuse, batch, largestChunk, mergeBarrier, threads };
  const notes = [...restartNotes(restarts), ...prepared.notes];

  const answerSets = new Map<ResolvedModel, AnswerSet>();
  for (const resolved of models.filter(({ capabilities }) => !capabilities.pinsWeights)) {
    const { set, hasChanged } = await withLoadedModel(resolved, loading, context, ({ model }) =>
      answerSetFor(model, options.answerSets, signal),
    );
    answerSets.set(resolved, set);
    if (hasChanged)
      notes.push(`${resolved.source.name}: the server no longer answers as it did, so no earlier answer was reused.`);
  }

  const environment = describeEnvironment(models, options);
  const withPrompts = options.withPrompts ?? false;
  const kept = options.extends && (await loadRecordedItems(store, options.extends, { plan, environment, withPrompts }));
  if (kept) notes.push(...kept.notes);
  const startedAt = resumed?.startedAt ?? new Date().toISOString();
  const earlier = await findEarlierStops(plan.experiment, options);
  const aggregator = new RunAggregator(plan, environment, notes, { id, startedAt, cost }, earlier);
  let started: StartedRun | undefined = undefined;
  const quota = createQuotaGuard(context, () => started);
  const extraFields = {
    ...(restarts.length > 0 && { restarts }),
    ...(kept && { extends: options.extends }),
    ...(answerSets.size > 0 && { answerSets: [...answerSets.values()] }),
  };
  const onRecord = (record: RunRecord): void => onEvent({ kind: "record", record });
  const keepsItems = options.writesFile ?? true;
  const recorder = new Recorder({ aggregator, store: runSink, quota, onRecord, resumed, keepsItems, extraFields });
  const summaries = await quota.retry(() => store.listDatasets());
  // A resumed run stores its questions again, as it does its items, and so repairs any that are damaged.
  await quota.retry(() =>
    runSink.createRun(resumed ?? { ...aggregator.record("running"), ...extraFields }, plan.questions),
  );
  started = { ...prepared, id, recorder, summaries };

  async function waitUntilResumed(): Promise<void> {
    await recorder.save("running");
    await quota.flush();
    await pauses?.resumed;
  }

  const pause = (): Promise<void> | null => (quota.isFull || pauses?.resumed ? waitUntilResumed() : null);

  async function afterCohort(): Promise<void> {
    aggregator.closeCohort();
    // Otherwise the cohort's results would be missing from the page and from links until the next reply.
    await recorder.save("running");
    if (!kept) return;
    // A cohort of recorded answers sends no wave, which is where these are otherwise checked.
    heartbeat?.beat();
    await pause();
    signal?.throwIfAborted();
  }

  async function run(resolved: ResolvedModel, { model, report, noise, isUnreliable }: LoadedModel): Promise<void> {
    const { name } = resolved.source;
    const scope = isUnreliable ? "unreliable" : options.sharesAnswers ? "shared" : "own";
    const owner = { run: context.runSink ? null : id, model: name, scope } as const;
    const answers = createRunAnswerCache(store.answers, quota, owner);
    const answerSet = answerSets.get(resolved);
    addReport(environment, report);
    await recorder.save("running");
    await runModel(plan, name, answerSet ? withAnswerSet(model, answerSet) : model, {
      ...(options.usesJournal ? { cache: null, journal: answers } : { cache: answers }),
      ...(kept && { recorded: kept.recorded }),
      withPrompts,
      noise,
      inTurn: options.singleQuestion !== undefined,
      signal,
      ...aggregator.hooks((entered) => recorder.add(entered)),
      afterReply: () => (heartbeat?.beat(), recorder.saveIfDue()),
      afterWave: () => recorder.save("running"),
      afterCohort,
      pause,
    });
  }

  try {
    await recorder.save("running");
    await quota.retry(() => store.answers.trim(id));
    for (const resolved of models) {
      const before = { ...aggregator.cost };
      try {
        await withLoadedModel(resolved, loading, { ...context, quota }, (loaded) => run(resolved, loaded));
      } finally {
        if (options.measuresSpeed) await quota.write(() => storeSpeed(store, resolved, before, aggregator.cost));
      }
    }
    await quota.flush();
    return await recorder.save("finished");
  } catch (error) {
    if (signal?.aborted) return recorder.save("stopped");
    if (error instanceof GpuFault) {
      await recorder.save("running");
      throw error;
    }
    const unloadable = error instanceof ModelLoadError ? error.model : undefined;
    return recorder.save("failed", { error: messageOf(error), unloadable });
  }
}

function describeEnvironment(models: readonly ResolvedModel[], { reuse, fresh, reproduces }: RunSettings): Environment {
  const environment: Environment = {
    winnow: version,
    browser: navigator.userAgent,
    reuse,
    ...(fresh && { fresh }),
    ...(reproduces !== undefined && { reproduces }),
    models: [],
  };
  for (const { report } of models) addReport(environment, report);
  return environment;
}
