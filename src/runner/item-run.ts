import { ItemError } from "../core/errors.ts";
import { addCost, costAsAsked, type Flag, type Item, noCost } from "../core/item.ts";
import { at } from "../core/lists.ts";
import type { AnswerTo, Request } from "../core/model.ts";
import { blind, type Question } from "../core/question.ts";
import { seeds } from "../core/random.ts";
import { distributionOf } from "../core/unlisted-labels.ts";
import { exampleSetKey, type PlannedArm } from "../experiment/plan.ts";
import { type MethodTask, runMethod } from "../methods/run-method.ts";
import { generateText } from "../readings/generate-text.ts";
import { type ItemContext, readShowing, type StepSlots } from "../readings/read-showing.ts";
import { READINGS } from "../readings/registry.ts";
import type { Submit } from "./waves.ts";

/** An unfinished item, with the steps that it has so far. */
export type PendingItem = Omit<Item, "outcome"> & { outcome: "pending" };

/** Runs one arm on one question, and records its steps, flags and cost. */
export interface ItemRun {
  run(task: MethodTask, submit: Submit): Promise<Item>;
  snapshot(): PendingItem;
}

/** The examples to show before a question, when it is shown with this many options. */
export type ExamplesFor = (question: Question, optionCount: number) => ReturnType<ItemContext["examplesFor"]>;

interface ItemOptions extends Pick<ItemContext, "seed" | "render" | "answerIn"> {
  /** The question's index in the plan. */
  index: number;
  /** Default: the dataset's sampler draws them. */
  examplesFor?: ExamplesFor;
}

export function createItemRun(
  { arm, dataset, style }: PlannedArm,
  question: Question & { draw?: number },
  { index, seed, render, answerIn, examplesFor }: ItemOptions,
): ItemRun {
  const stepsByShowing: StepSlots[] = [];
  const flags = new Set<Flag>();
  const cost = noCost();

  const snapshot = (): PendingItem => ({
    id: question.id,
    question: index,
    gold: question.gold,
    ...(question.goldText !== undefined && { goldText: question.goldText }),
    answer: null,
    outcome: "pending",
    flags: [...flags].sort(),
    steps: stepsByShowing.flat().filter((step) => step !== null),
    cost: { ...cost },
  });

  async function run(task: MethodTask, submit: Submit): Promise<Item> {
    const context: ItemContext = {
      reading: READINGS[arm.reading],
      settings: arm.settings,
      style,
      question,
      seed,
      repeat: arm.repeat,
      render,
      answerIn,
      examplesFor: (count) =>
        examplesFor?.(question, count) ?? dataset.sampler.setFor(exampleSetKey(arm, question)).resizeTo(count),
      flag: (flag) => flags.add(flag),
      async submit<Asked extends Request>(request: Asked) {
        const reply = await submit(request);
        if (reply.kind === "too-long") throw new ItemError("too-long", reply.message);
        if (reply.kind === "refused")
          throw new ItemError(reply.tooManyLabels ? "too-many-options" : "failed", reply.message);
        if (reply.kind !== request.kind)
          throw new Error(`The model answered a "${request.kind}" request with "${reply.kind}".`);
        if (reply.unreliable) flags.add("unreliable");
        addCost(cost, { ...costAsAsked(reply), ...reply.work });
        return reply as AnswerTo<Asked>;
      },
    };
    const nextSteps = (): StepSlots => at(stepsByShowing, stepsByShowing.push([]) - 1);
    const { result } = await runMethod(task, blind(question), {
      method: arm.method,
      seeds: seeds(seed, arm.repeat),
      flag: context.flag,
      ask: async (showing) => distributionOf(await readShowing(context, showing, nextSteps())),
      generate: (writing) => generateText(context, writing, nextSteps()),
    });
    return { ...snapshot(), ...result };
  }

  return { run, snapshot };
}
