import { InputError } from "../core/errors.ts";
import { type Item, removeCalls } from "../core/item.ts";
import { at, groupBy, range } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import { counted } from "../core/format-text.ts";
import { deciding } from "../methods/run-method.ts";
import { takeLabels } from "../readings/prompts/labels.ts";
import { READINGS } from "../readings/registry.ts";
import { type Accounting, withAccounts } from "./cost-tracking.ts";
import { type AnswerCache, createHasher, withJournal } from "./answer-cache.ts";
import { Attempt, type PendingItem } from "./attempt.ts";
import { withClock } from "./timing.ts";
import { fullSchedule, type Schedule } from "./schedule.ts";
import { type Fitted, fittingOf } from "../methods/fitting.ts";
import { withNearTieFlag } from "./near-tie.ts";
import { type Plan, type PlannedArm, setKeyOf } from "../experiment/plan.ts";
import { runInWaves, type Task } from "./waves.ts";
import { writeExamples, type Written } from "./worked-examples.ts";

/** An item and its place in a run. */
export interface PlacedItem {
  arm: number;
  /** In the dataset's sample. Negative for a question that was studied for fitting. */
  position: number;
  item: Item | PendingItem;
}

export interface RunnerOptions extends Accounting {
  withPrompts: boolean;
  /** Default: every arm is asked every question. */
  schedule?: Schedule;
  /** How far the model's arithmetic can move the gap between two logits. Closer choices are flagged. */
  noise?: number;
  /** Lets a run that uses no cache be resumed. What comes from it counts as computed, at what it first cost. */
  journal?: AnswerCache;
  /** One arm at a time, for someone who is watching: no method then waits for another's slow reply. */
  inTurn?: boolean;
  signal?: AbortSignal;
  onWritten: (written: Written) => void;
  /** `items` are the questions that the arm's method studied. */
  onFitted: (arm: number, fitted: Fitted, items: Item[]) => void;
  /** Called when an item ends, and after each of its earlier rounds. */
  onItem: (placed: PlacedItem) => void;
  afterWave?: () => Promise<unknown>;
  /** Called when every arm has finished a cohort. */
  afterCohort: () => void;
  /** Called when the schedule has no more questions for an arm, whether or not it was asked them all. */
  onArmClosed?: (arm: number) => void;
}

/**
 * Runs all arms of one model. They advance together, a cohort of questions at a time. In a timed run they take turns at
 * each cohort and share no work, so a run that is stopped has still timed them all on the same questions.
 */
export async function runModel(plan: Plan, name: string, model: Model, options: RunnerOptions): Promise<void> {
  const arms = plan.arms.filter(({ arm }) => arm.model === name);
  for (const alike of groupBy(arms, ({ arm, style }) =>
    JSON.stringify([arm.reading, style.layout, style.labels]),
  ).values()) {
    checkLabels(plan, alike, model);
  }
  const { timed } = plan.experiment;
  const { noise } = options;
  const hash = createHasher(model.identity);
  const clocked = timed ? withClock(model) : model;
  const journalled = options.journal ? withJournal(clocked, options.journal, hash) : clocked;
  const answering = withAccounts(journalled, hash, timed ? { ...options, cache: null } : options);
  const render = options.withPrompts ? model.render?.bind(model) : undefined;

  const attemptOn = (planned: PlannedArm, index: number): Attempt =>
    new Attempt(plan, planned, { index, question: at(plan.questions, index) }, render);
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

  const fits = new Map<PlannedArm, Fitted | undefined>();

  async function fit(planned: PlannedArm): Promise<Fitted | undefined> {
    const fitting = fittingOf(planned.method, planned.arm.settings);
    if (!fitting || planned.studied.length === 0) return undefined;
    const items: Item[] = [];
    await run(
      planned.studied.map((question, index) => async (submit) => {
        items[index] = await attemptOn(planned, question).run(fitting.study, submit);
      }),
    );
    if (fitting.needsEveryLabel) checkListed(planned, items);
    const fitted = fitting.conclude(items);
    // These showings are made again, and counted, when their questions are scored.
    if (fitting.on === "scored") removeCalls(options.cost, fitted.cost);
    options.onFitted(planned.index, fitted, items);
    return fitted;
  }

  async function runTogether(cohort: readonly number[], together: readonly PlannedArm[]): Promise<void> {
    const underWay = new Map<Attempt, Omit<PlacedItem, "item">>();
    const tasks = together.flatMap((planned) =>
      cohort.flatMap((position): Task[] => {
        const question = at(planned.questions, position);
        if (question === null) return [];
        const attempt = attemptOn(planned, question);
        const place = { arm: planned.index, position };
        underWay.set(attempt, place);
        const task: Task = async (submit) => {
          const item = await attempt.run(deciding(planned.method, planned.arm.settings, fits.get(planned)), submit);
          underWay.delete(attempt);
          options.onItem({ ...place, item: noise ? withNearTieFlag(item, planned.arm.method, noise) : item });
        };
        return [task];
      }),
    );
    await run(tasks, () => {
      for (const [attempt, place] of underWay) options.onItem({ ...place, item: attempt.soFar() });
    });
  }

  /** Writes examples and fits methods, which must precede a dataset's first cohort. */
  async function prepare(armsOfDataset: readonly PlannedArm[]): Promise<void> {
    const unworked = armsOfDataset.filter(({ arm, dataset }) => dataset.demonstrations.needsWriting(setKeyOf(arm)));
    for (const sharing of groupBy(unworked, ({ arm }) => JSON.stringify(setKeyOf(arm))).values()) {
      options.onWritten(await writeExamples(plan, at(sharing, 0), run));
    }
    for (const planned of armsOfDataset) fits.set(planned, await fit(planned));
  }

  const open = new Set(arms);
  function close(isDone: (planned: PlannedArm) => boolean): void {
    for (const planned of open) if (isDone(planned) && open.delete(planned)) options.onArmClosed?.(planned.index);
  }

  const { schedule = fullSchedule(arms) } = options;
  for (let cohort = schedule.next(); cohort; cohort = schedule.next()) {
    const [first, listed] = [at(cohort.arms, 0), new Set(cohort.arms)];
    close((planned) => planned.dataset === first.dataset && !listed.has(planned));
    if (!fits.has(first)) await prepare(cohort.arms);
    const turns = timed || options.inTurn ? cohort.arms.map((planned) => [planned]) : [cohort.arms];
    for (const turn of turns) await runTogether(cohort.positions, turn);
    options.afterCohort();
  }
  close(() => true);
}

function checkListed({ arm }: PlannedArm, studied: readonly Item[]): void {
  const lacking = studied.filter(({ steps }) => steps.some(({ missing }) => missing)).length;
  if (lacking === 0) return;
  throw new InputError(
    `${arm.label} cannot run on ${arm.model}: it is fitted on every label's probability, and the server left labels out ` +
      `in ${lacking} of ${counted(studied.length, "question")}. Let the server list more tokens, or leave ${arm.method} out.`,
  );
}

/** Finds out now, not hours in, if the model cannot spell the labels of a reading's largest showing. */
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
  model.checkLabels?.({ kind: "labels", prompt, labels: takeLabels(style.labels, count) });
}
