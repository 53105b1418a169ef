import type { Item } from "../core/item.ts";
import { at, groupBy } from "../core/lists.ts";
import type { Prompt } from "../core/model.ts";
import type { Question } from "../core/question.ts";
import { type Arm, promptStyleOf } from "../experiment/arms.ts";
import { instructionOf } from "../experiment/dataset-plan.ts";
import { exampleSetKey } from "../experiment/plan.ts";
import type { MethodLookup } from "../methods/method.ts";
import { createDecideTask } from "../methods/run-method.ts";
import type { RunRecord, ShownExamples } from "./run-record.ts";
import { replayPartially } from "./verify/replay.ts";

/** Rebuilds the prompt of each of an item's steps by replaying the item. Null for a step with no prompt, or no replay. */
export async function stepPrompts(
  { experiment, arms, demonstrationSets }: Pick<RunRecord, "experiment" | "arms" | "demonstrationSets">,
  armIndex: number,
  question: Question,
  item: Pick<Item, "steps">,
  render: (prompt: Prompt) => string,
  lookUp: MethodLookup,
): Promise<(string | null)[]> {
  const arm = at(arms, armIndex);
  const own = experiment.datasets.find(({ name }) => name === arm.dataset)?.instruction;
  const openEnded = question.options.length === 0;
  const method = lookUp(arm.method);
  if (!method || item.steps.length === 0) return item.steps.map(() => null);
  const task = createDecideTask(method, arm.settings, "questions" in arm.fitted ? arm.fitted : undefined);
  const sets = exampleSetsShown(demonstrationSets, arm, question);
  const { steps, faults } = await replayPartially(arm, task, experiment, question, item.steps, {
    style: promptStyleOf(experiment, arm, instructionOf(own, question, experiment)),
    examplesFor: (count) => sets.find(({ optionCount }) => optionCount === count)?.examples ?? [],
    render,
  });
  // Sampled chains cannot be told apart, so if one lacks its answer step, prompts cannot be matched to steps.
  if (openEnded && faults.length > 0 && item.steps.every(({ round }) => round === 0)) return item.steps.map(() => null);
  const replayed = steps.filter((step) => step !== null);
  return item.steps.map((_, index) => replayed[index]?.prompt ?? null);
}

/** The examples that an arm showed before a question: one set for each number of options. */
export function exampleSetsShown(sets: readonly ShownExamples[], arm: Arm, question: Question): ShownExamples[] {
  const key = exampleSetKey(arm, question);
  const matching = sets.filter(
    ({ kind = "plain", model = arm.model, draw = 0, ...set }) =>
      set.dataset === arm.dataset &&
      set.repeat === key.repeat &&
      draw === key.draw &&
      set.shots === key.shots &&
      kind === key.kind &&
      set.first === key.first &&
      model === arm.model,
  );
  const bySubject = groupBy(matching, ({ subject }) => subject);
  return bySubject.get(question.subject) ?? bySubject.get(null) ?? [];
}
