import { InputError } from "../core/errors.ts";
import { type Item, removeCalls } from "../core/item.ts";
import { at, groupBy, range } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import { counted } from "../core/format-text.ts";
import { deciding, type Work } from "../methods/run-method.ts";
import { methodNamed } from "../methods/registry.ts";
import { labelsFor, MAX_LABELS } from "../readings/prompts/labels.ts";
import type { Reading } from "../readings/reading.ts";
import { READINGS } from "../readings/registry.ts";
import { type Accounting, withAccounts } from "./cost-tracking.ts";
import { type AnswerCache, hashOf, withJournal } from "./answer-cache.ts";
import { Attempt, type PendingItem } from "./attempt.ts";
import { withClock } from "./timing.ts";
import { cohortsOf } from "./schedule.ts";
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
}

/**
 * Runs all arms of one model. They advance together, a cohort of questions at a time. In a timed run they take turns at
 * each cohort and share no work, so a run that is stopped has still timed them all on the same questions.
 */
export async function runModel(plan: Plan, name: string, model: Model, options: RunnerOptions): Promise<void> {
  const arms = plan.arms.filter(({ arm }) => arm.model === name);
  for (const [reading, armsOfReading] of groupBy(arms, ({ arm }) => READINGS[arm.reading])) {
    checkLabels(plan, armsOfReading, reading, model);
  }
  const { timed } = plan.experiment;
  const { noise } = options;
  const clocked = timed ? withClock(model) : model;
  const journalled = options.journal ? withJournal(clocked, options.journal) : clocked;
  const answering = withAccounts(journalled, timed ? { ...options, cache: null } : options);
  const render = options.withPrompts ? model.render?.bind(model) : undefined;

  const attemptOn = (planned: PlannedArm, index: number): Attempt =>
    new Attempt(plan, planned, { index, question: at(plan.questions, index) }, render);
  const run = (tasks: Task[], afterWave?: () => void): Promise<void> => {
    if (timed) model.forget?.();
    return runInWaves(tasks, answering, {
      signal: options.signal,
      onSubmit: (request) => void (options.cache && hashOf(model.identity, request)),
      async afterWave() {
        afterWave?.();
        await options.afterWave?.();
      },
    });
  };

  async function fit(planned: PlannedArm): Promise<Fitted | undefined> {
    const fitting = fittingOf(planned.arm);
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

  async function runTogether(cohort: readonly number[], works: readonly [PlannedArm, Work][]): Promise<void> {
    const underWay = new Map<Attempt, Omit<PlacedItem, "item">>();
    const tasks = works.flatMap(([planned, work]) =>
      cohort.flatMap((position): Task[] => {
        const question = at(planned.questions, position);
        if (question === null) return [];
        const attempt = attemptOn(planned, question);
        const place = { arm: planned.index, position };
        underWay.set(attempt, place);
        const task: Task = async (submit) => {
          const item = await attempt.run(work, submit);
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

  for (const [dataset, armsOfDataset] of groupBy(arms, (planned) => planned.dataset)) {
    const unworked = armsOfDataset.filter(({ arm }) => dataset.demonstrations.needsWriting(setKeyOf(arm)));
    for (const sharing of groupBy(unworked, ({ arm }) => JSON.stringify(setKeyOf(arm))).values()) {
      options.onWritten(await writeExamples(plan, at(sharing, 0), run));
    }
    const works: [PlannedArm, Work][] = [];
    for (const planned of armsOfDataset) {
      works.push([planned, deciding(methodNamed(planned.arm.method), planned.arm.settings, await fit(planned))]);
    }
    const turns = timed || options.inTurn ? works.map((work) => [work]) : [works];
    for (const cohort of cohortsOf(dataset.sample)) {
      for (const turn of turns) await runTogether(cohort, turn);
      options.afterCohort();
    }
  }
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
function checkLabels(plan: Plan, arms: readonly PlannedArm[], { labelsPrompt }: Reading, model: Model): void {
  if (!labelsPrompt) return;
  let count = 2;
  for (const { arm, questions } of arms) {
    const method = methodNamed(arm.method);
    for (const question of questions.filter((index) => index !== null)) {
      const { length } = at(plan.questions, question).options;
      const largest = method.largestShowing?.(length, arm.settings) ?? length;
      if (largest <= MAX_LABELS) count = Math.max(count, largest);
    }
  }
  const { layout, instruction } = plan.experiment;
  const question = { stem: "Which?", options: range(count).map(String) };
  const prompt = labelsPrompt({ layout, instruction, subject: null, examples: [], question });
  model.checkLabels?.({ kind: "labels", prompt, labels: labelsFor(count) });
}
