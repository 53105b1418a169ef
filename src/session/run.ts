import { devDependencies, version } from "../../package.json";
import { messageOf } from "../core/errors.ts";
import { noCost } from "../core/item.ts";
import type { Model } from "../core/model.ts";
import type { Question } from "../core/question.ts";
import type { OpenedDataset } from "../datasets/sources/open-dataset.ts";
import type { Access } from "../engines/server-access.ts";
import type { Gpu } from "../engines/gpu.ts";
import { GpuFault } from "../engines/gpu-fault.ts";
import type { Transfer } from "../engines/webllm/downloads/model-files.ts";
import type { loadModel, LoadProgress } from "../engines/webllm/load.ts";
import { type EnteredItem, RunAggregator } from "../results/run-aggregator.ts";
import type { Environment, Restart, RunRecord } from "../results/run-record.ts";
import { runModel } from "../runner/runner.ts";
import { outlookLines } from "../estimate/estimate-text.ts";
import type { Store } from "../storage/store.ts";
import { carriedCost, extendedRun, latestUnfinished, storedRun } from "./resume.ts";
import { type Connected, connectEndpoints, withAnswerSets } from "./endpoints.ts";
import { waitForSpace } from "./full-storage.ts";
import type { Gate } from "../recovery/pause-controller.ts";
import { checkFileFits, outlookOf } from "../estimate/estimate-run.ts";
import { onGpu, Unloadable } from "./on-gpu.ts";
import { gpuFor, prepare, type Prepared } from "./prepare.ts";
import type { Pulse } from "../recovery/heartbeat.ts";
import { Recorder } from "./recorder.ts";
import { aboutRestarts, joinRestarts, mayBatch } from "../recovery/restarts.ts";
import { type Filing, RunAnswers } from "./run-answer-cache.ts";
import { withGpu, withRun } from "../recovery/locks.ts";
import { Space } from "../recovery/quota-guard.ts";
import { noteSpeed } from "../estimate/measured-speed.ts";

/** How to run. Apart from `trial`, none of it changes what is asked. */
export interface RunOptions {
  /** False computes every prompt whole, with no answer cache. Default true. */
  reuse?: boolean;
  /** Takes no answer that another run has cached, but still computes shared prefixes once. Default false. */
  fresh?: boolean;
  /** The hash of the link that this run is made from. It goes with `fresh`. */
  reproduces?: string;
  withPrompts?: boolean;
  /** False where no run file is wanted, so that its size does not matter. Default true. */
  writesFile?: boolean;
  /** False loads libraries unmended, to see what the self-check makes of them. Default true. */
  mergeBarrier?: boolean;
  /** Tell the plan first. */
  announce?: boolean;
  /** The run's id. If that run is stored it is resumed, with the experiment, `reuse` and `fresh` that it had. */
  resumes?: string;
  /** The id of a stored run that this one adds to. A server's answers are reused from no other. */
  extends?: string;
  /** Otherwise takes the place of the latest unfinished run of this experiment, if there is one. */
  takesOver?: boolean;
  /** What it has been restarted after, and the cap on a GPU pass that has come of that. */
  restarts?: Restart[];
  largestChunk?: number;
  /** The one question to ask in place of a dataset. No run is stored, so its items come with the records. */
  trial?: Question;
  /** The endpoints that the user has allowed, with any keys. No other is contacted. */
  access?: Access[];
}

export type RunEvent =
  | { kind: "data"; text: string; fraction: number | null }
  | { kind: "check-up" | "plan"; lines: string[] }
  | { kind: "model"; model: string; progress: LoadProgress }
  | { kind: "restart"; restart: Restart }
  /** It is paused until it is told to go on. `file` is its run file so far, with what could not be stored. */
  | { kind: "full"; file: Blob | null }
  | { kind: "record"; record: RunRecord; items?: EnteredItem["item"][] };

export interface RunContext extends Transfer {
  store: Store;
  /** Keeps the run in the store's place. */
  keeper?: Pick<Store, "createRun" | "updateRun">;
  /** A set that is at hand, and need not be in the store. */
  held?: OpenedDataset;
  /** The benchmark puts its own models in place of the usual one. */
  load?: typeof loadModel;
  gate?: Gate;
  pulse?: Pulse;
  onEvent: (event: RunEvent) => void;
}

/** Throws on bad input, if the run cannot begin, or a `GpuFault`. Any other ending is in the record. */
export async function runExperiment(given: unknown, options: RunOptions, context: RunContext): Promise<RunRecord> {
  const { store } = context;
  const { resumes = crypto.randomUUID() } = options;
  const resumed = await store.getRecord(resumes);
  const { reuse = true, fresh = false } = resumed?.environment ?? options;

  const prepared = await spaceFor(context, resumes).insist(() =>
    prepare(resumed?.experiment ?? given, context, async (models) => (models.length > 0 ? gpuFor(models) : null)),
  );
  if (!resumed && (options.writesFile ?? true)) await checkFileFits(prepared, options.withPrompts);
  const connected = await connectEndpoints(prepared, {
    access: options.access ?? [],
    signal: context.signal,
    onWait: (text) => context.onEvent({ kind: "data", text, fraction: null }),
  });
  if (options.announce && !options.restarts?.length) {
    // A run that is sound is not given up for want of a plan.
    const lines = await outlookOf(prepared, prepared.checked, options, context).then(outlookLines, (error: unknown) => [
      `There is no plan: ${messageOf(error)}`,
    ]);
    context.onEvent({ kind: "plan", lines });
  }
  const { experiment } = prepared.plan;
  const taken = !resumed && options.takesOver ? await latestUnfinished(store, experiment, { reuse, fresh }) : undefined;
  const settled = { ...options, reuse, fresh, resumes: taken?.id ?? resumes, takesOver: taken !== undefined };
  const begin = (): Promise<RunRecord> => runPrepared({ ...prepared, connected }, prepared.checked, settled, context);
  return withRun(settled.resumes, () => (prepared.checked === null ? begin() : withGpu(begin)));
}

/** `gpu` is null where servers run every model. */
async function runPrepared(
  { plan, models, connected, notes }: Prepared & { connected: Connected[] },
  gpu: Gpu | null,
  options: RunOptions & Required<Pick<RunOptions, "reuse" | "fresh" | "resumes" | "takesOver">>,
  context: RunContext,
): Promise<RunRecord> {
  const { reuse, fresh, resumes: id, withPrompts = false, mergeBarrier = true, largestChunk } = options;
  const { store, keeper = store, signal, gate, pulse, onEvent } = context;
  const earlier = await storedRun(store, id, plan);
  // Another tab finished it, or a worker that died before it could say so.
  if (earlier?.status === "finished") return earlier;

  const { reproduces = earlier?.environment.reproduces } = options;
  const webllm = devDependencies["@mlc-ai/web-llm"];
  const environment: Environment = {
    winnow: version,
    browser: navigator.userAgent,
    ...(gpu && { webllm, gpu }),
    reuse,
    ...(fresh && { fresh }),
    ...(reproduces !== undefined && { reproduces }),
    models: [],
    ...(connected.length > 0 && { endpoints: connected.map(({ report }) => report) }),
  };
  const journals = !reuse || plan.experiment.timed;
  const shelf = journals || fresh ? "own" : "shared";
  const continued =
    earlier ?? (shelf === "shared" ? await extendedRun(store, options.extends, plan.experiment) : undefined);
  const served = await withAnswerSets(connected, continued?.answerSets ?? [], notes, signal);
  const restarts = joinRestarts(earlier?.restarts, options.restarts);
  // A command counts only its own work, whether the shared answers that it finds are from this run or another.
  const countsAnew = options.takesOver && shelf === "shared" && !options.restarts?.length;
  const aggregator = new RunAggregator(plan, environment, [...aboutRestarts(restarts), ...notes], {
    id,
    startedAt: earlier?.startedAt ?? new Date().toISOString(),
    cost: earlier && !countsAnew ? carriedCost(earlier, journals) : noCost(),
  });
  const space = spaceFor(context, id, () => recorder);
  const report = (record: RunRecord): void => onEvent({ kind: "record", record });
  const facts = {
    ...(restarts.length > 0 && { restarts }),
    ...(served.length > 0 && { answerSets: served.map(({ set }) => set) }),
  };
  const recorder: Recorder = new Recorder({ aggregator, store: keeper, space, report, earlier, facts });
  if (!earlier)
    await space.insist(() => keeper.createRun({ ...aggregator.record("running"), ...facts }, plan.questions));

  const answersOf = (filing: Omit<Filing, "run">): RunAnswers =>
    new RunAnswers(store.answers, space, { run: keeper === store ? id : null, ...filing });

  async function hold(): Promise<void> {
    await recorder.save("running");
    await space.catchUp();
    await gate?.waiting;
  }

  async function run(name: string, model: Model, answers: RunAnswers, noise?: number): Promise<void> {
    await recorder.save("running");
    await runModel(plan, name, model, {
      ...(journals ? { cache: null, journal: answers } : { cache: answers }),
      withPrompts,
      noise,
      inTurn: options.trial !== undefined,
      signal,
      ...aggregator.hooks((entered) => recorder.add(entered)),
      afterReply: () => (pulse?.beat(), recorder.saveIfDue()),
      afterWave: () => recorder.save("running"),
      pause: () => (space.isFull || gate?.waiting ? hold() : null),
    });
  }

  try {
    await recorder.save("running");
    await space.insist(() => store.answers.trim(id));
    for (const { model, report } of served) await run(report.name, model, answersOf({ model: report.name, shelf }));
    if (gpu) {
      const batch = mayBatch(options.restarts ?? []);
      const loading = { gpu, reuse, batch, mergeBarrier, largestChunk, context: plan.experiment.context };
      for (const pinned of models) {
        const { name } = pinned.entry;
        const before = { ...aggregator.cost };
        await onGpu(pinned, loading, { ...context, space }, ({ model, report }) => {
          environment.models.push(report);
          const answers = answersOf({ model: name, shelf: report.strategy === "largest-chunks" ? "doubted" : shelf });
          return run(name, model, answers, report.selfCheck.noise);
        }).finally(async () => {
          // What comes from a journal counts as computed, but takes no time.
          const isTelling = reuse && keeper === store && !(journals && earlier);
          if (isTelling) await space.write(() => noteSpeed(store, name, gpu, before, aggregator.cost));
        });
      }
    }
    await space.catchUp();
    return await recorder.save("finished");
  } catch (error) {
    if (signal?.aborted) return recorder.save("stopped");
    if (error instanceof GpuFault) {
      await recorder.save("running");
      throw error;
    }
    const unloadable = error instanceof Unloadable ? error.model : undefined;
    return recorder.save("failed", { error: messageOf(error), unloadable });
  }
}

function spaceFor(context: RunContext, id: string, recorder?: () => Recorder): Space {
  return new Space(
    () => context.store.answers.giveWay(),
    () => waitForSpace(context, id, recorder?.()),
  );
}
