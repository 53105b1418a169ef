import { InputError, MAX_METHOD_ERRORS, MethodError } from "../core/errors.ts";
import { counted } from "../core/format-text.ts";
import { AXES } from "../core/grid-axes.ts";
import { addCost, type Item, removeCalls } from "../core/item.ts";
import { at, groupBy, range } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import { type Plan, type PlannedArm, exampleSetKey } from "../experiment/plan.ts";
import { type FitResult, bindFitting } from "../methods/fitting.ts";
import { createDecideTask, type MethodTask } from "../methods/run-method.ts";
import { takeLabels } from "../readings/prompts/labels.ts";
import type { ItemContext } from "../readings/read-showing.ts";
import { READINGS } from "../readings/registry.ts";
import { type AnswerCache, createHasher, withJournal } from "./answer-cache.ts";
import { type CostTracking, withCostTracking } from "./cost-tracking.ts";
import { writeExamples, type WrittenExamples } from "./generate-worked-examples.ts";
import { createItemRun, type ExamplesFor, type ItemRun, type PendingItem } from "./item-run.ts";
import { withNearTieFlag } from "./near-tie.ts";
import { fullSchedule, type Schedule } from "./schedule.ts";
import { withTiming } from "./timing.ts";
import { runInWaves, type Task } from "./waves.ts";

/** An item and its place in a run. */
export interface PlacedItem {
  arm: number;
  /** In the dataset's sample. Negative for a question that was studied for fitting. */
  position: number;
  item: Item | PendingItem;
}

/** Finds an earlier run's item that can take the place of asking a question. `question` is its index in the plan. */
export type RecordedItems = (
  planned: PlannedArm,
  question: number,
  use: { as: "studied" } | { as: "scored"; fitted: FitResult | undefined },
) => Item | undefined;

export interface RunnerOptions extends CostTracking, Pick<ItemContext, "answerIn"> {
  withPrompts: boolean;
  /** Makes the schedule of the model's arms. Default: every arm is asked every question. */
  scheduleFor?: (arms: readonly PlannedArm[]) => Schedule;
  /** How far numerical error can move the gap between two logits. Closer choices are flagged. */
  noise?: number;
  /** Lets a run with no cache be resumed. Replies from the journal count as computed, at their original cost. */
  journal?: AnswerCache;
  /** Like cached replies, these items count their calls and tokens, and no computation. */
  recorded?: RecordedItems;
  /** Replaces the datasets' own draws of examples. */
  examplesFor?: ExamplesFor;
  /** Runs one arm at a time, so that in an interactive run no method waits for another's slow reply. */
  inTurn?: boolean;
  signal?: AbortSignal;
  onWritten: (written: WrittenExamples) => void;
  /** `items` are the questions that the arm's method studied. */
  onFitted: (arm: number, fitted: FitResult, items: Item[]) => void;
  /** Called when an item ends, and after each of its earlier rounds. */
  onItem: (placed: PlacedItem) => void;
  afterWave?: () => Promise<unknown>;
  /** Called when every arm has finished a cohort. Its result is awaited. */
  afterCohort: () => unknown;
}

/**
 * Runs all arms of one model. They advance together, a cohort of questions at a time. In a timed run they take turns on
 * each cohort and share no work, so a stopped run has still timed them all on the same questions.
 */
export async function runModel(plan: Plan, name: string, model: Model, options: RunnerOptions): Promise<void> {
  const arms = plan.arms.filter(({ arm }) => arm.model === name);
  const byPrompt = groupBy(arms, ({ arm }) => JSON.stringify([arm.reading, arm.prompt]));
  for (const alike of byPrompt.values()) checkLabels(plan, alike, model);
  const { timed, seed } = plan.experiment;
  const { noise, answerIn, examplesFor } = options;
  const hash = createHasher(model.identity);
  const measured = timed ? withTiming(model) : model;
  const journalled = options.journal ? withJournal(measured, options.journal, hash) : measured;
  const answering = withCostTracking(journalled, hash, timed ? { ...options, cache: null } : options);
  const render = options.withPrompts ? model.render?.bind(model) : undefined;

  const itemRunFor = (planned: PlannedArm, index: number): ItemRun =>
    createItemRun(planned, at(plan.questions, index), { index, seed, render, answerIn, examplesFor });
  const run = (tasks: Task[], afterWave?: () => void): Promise<void> => {
    if (timed) model.forget?.();
    return runInWaves(tasks, answering, {
      signal: options.signal,
      onSubmit: (request) => void (options.cache && hash(request)),
      async afterWave() {
        afterWave?.();
        await options.afterWave?.();
      },
    });
  };

  const takeRecorded: RecordedItems = (...wanted) => {
    const item = options.recorded?.(...wanted);
    if (item) addCost(options.cost, { ...item.cost, computedTokens: 0, passes: 0, seconds: 0 });
    return item;
  };

  const fits = new Map<PlannedArm, FitResult | undefined>();
  const methodErrors = new Map<PlannedArm, number>();

  async function fit(planned: PlannedArm): Promise<FitResult | undefined> {
    const fitting = bindFitting(planned.method, planned.arm.settings);
    if (!fitting || planned.studied.length === 0) return undefined;
    const items: Item[] = [];
    await run(
      planned.studied.map((question, index) => async (submit) => {
        items[index] =
          takeRecorded(planned, question, { as: "studied" }) ??
          (await itemRunFor(planned, question).run(fitting.study, submit));
      }),
    );
    if (fitting.needsEveryLabel) checkNoMissingLabels(planned, items);
    const fitted = fitting.conclude(items);
    // These showings are made again, and counted, when their questions are scored.
    if (fitting.on === "scored") removeCalls(options.cost, fitted.cost);
    options.onFitted(planned.index, fitted, items);
    return fitted;
  }

  async function runTogether(cohort: readonly number[], together: readonly PlannedArm[]): Promise<void> {
    const pending = new Map<ItemRun, Omit<PlacedItem, "item">>();
    const tasks = together.flatMap((planned) =>
      cohort.flatMap((position): Task | [] => {
        const question = at(planned.questions, position);
        if (question === null) return [];
        const place = { arm: planned.index, position };
        // Read only between cohorts, so that which questions are skipped does not depend on the order of replies.
        const isBroken = (methodErrors.get(planned) ?? 0) >= MAX_METHOD_ERRORS;
        const recorded = !isBroken && takeRecorded(planned, question, { as: "scored", fitted: fits.get(planned) });
        if (recorded) {
          options.onItem({ ...place, item: recorded });
          return [];
        }
        const itemRun = itemRunFor(planned, question);
        pending.set(itemRun, place);
        const decide = createDecideTask(planned.method, planned.arm.settings, fits.get(planned));
        return async (submit) => {
          const item = await itemRun.run(isBroken ? skipBroken(planned) : decide, submit);
          if (item.flags.includes("method-error")) methodErrors.set(planned, (methodErrors.get(planned) ?? 0) + 1);
          pending.delete(itemRun);
          options.onItem({ ...place, item: noise ? withNearTieFlag(item, planned.arm.method, noise) : item });
        };
      }),
    );
    await run(tasks, () => {
      for (const [itemRun, place] of pending) options.onItem({ ...place, item: itemRun.snapshot() });
    });
  }

  /** Writes examples and fits methods, which must precede a dataset's first cohort. */
  async function prepare(armsOfDataset: readonly PlannedArm[]): Promise<void> {
    const unworked = armsOfDataset.filter(({ arm, dataset }) => dataset.sampler.needsWriting(exampleSetKey(arm)));
    for (const sharing of groupBy(unworked, ({ arm }) => JSON.stringify(exampleSetKey(arm))).values()) {
      options.onWritten(await writeExamples(at(sharing, 0), seed, run));
    }
    for (const planned of armsOfDataset) fits.set(planned, await fit(planned));
  }

  const schedule = (options.scheduleFor ?? fullSchedule)(arms);
  for (let cohort = schedule.next(); cohort; cohort = schedule.next()) {
    if (!fits.has(at(cohort.arms, 0))) await prepare(cohort.arms);
    const turns = timed || options.inTurn ? cohort.arms.map((planned) => [planned]) : [cohort.arms];
    for (const turn of turns) await runTogether(cohort.positions, turn);
    await options.afterCohort();
  }
}

function skipBroken({ arm }: PlannedArm): MethodTask {
  const message = `${arm.method} was not run, since it had failed on ${MAX_METHOD_ERRORS} or more earlier questions.`;
  return () => Promise.reject(new MethodError(message));
}

function checkNoMissingLabels({ arm }: PlannedArm, studied: readonly Item[]): void {
  const incomplete = studied.filter(({ steps }) => steps.some(({ missing }) => missing)).length;
  if (incomplete === 0) return;
  throw new InputError(
    `${arm.label} cannot run on ${arm.model}: it is fitted on every label's probability, and the server left labels out ` +
      `in ${incomplete} of ${counted(studied.length, "question")}. Let the server list more tokens, or leave ${arm.method} out.`,
  );
}

/** Fails before the run starts if the model cannot tokenise the labels of these arms' largest showing. */
function checkLabels(plan: Plan, arms: readonly PlannedArm[], model: Model): void {
  const { arm, style } = at(arms, 0);
  const { labelsPrompt } = READINGS[arm.reading];
  if (!labelsPrompt) return;
  let count = 2;
  for (const { arm, method, questions } of arms) {
    for (const question of questions.filter((index) => index !== null)) {
      const { length } = at(plan.questions, question).options;
      const largest = method.largestShowing?.(length, arm.settings) ?? length;
      if (largest <= style.labels.length) count = Math.max(count, largest);
    }
  }
  const question = { stem: "Which?", options: range(count).map(String) };
  const prompt = labelsPrompt({ ...style, subject: null, examples: [], question });
  try {
    model.checkLabels?.({ kind: "labels", prompt, labels: takeLabels(style.labels, count) });
  } catch (error) {
    if (!(error instanceof InputError) || arm.prompt === undefined) throw error;
    throw error.withPrefix(`${arm.model} cannot use the ${AXES.prompt.describe(arm.prompt)}. `);
  }
}
