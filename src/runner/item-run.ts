import type { Distribution, Showing } from "../core/ask.ts";
import { ItemError } from "../core/errors.ts";
import { addCost, costAsAsked, type Flag, type Item, noCost } from "../core/item.ts";
import { at } from "../core/lists.ts";
import { distributionOf } from "../core/unlisted-labels.ts";
import type { AnswerTo, Prompt, Request } from "../core/model.ts";
import { blind, type Question } from "../core/question.ts";
import { seeds } from "../core/random.ts";
import { runMethod, type MethodTask } from "../methods/run-method.ts";
import { readShowing, type ItemContext, type StepSlots } from "../readings/read-showing.ts";
import { READINGS } from "../readings/registry.ts";
import { generateText } from "../readings/generate-text.ts";
import { type Plan, type PlannedArm, exampleSetKey } from "../experiment/plan.ts";
import type { Submit } from "./waves.ts";

/** An item with the rounds it has had so far. */
export type PendingItem = Omit<Item, "outcome"> & { outcome: "pending" };

/** One method at work on one question, keeping the record of what it asked. */
export class ItemRun {
  readonly #plan: Plan;
  readonly #planned: PlannedArm;
  readonly #questionIndex: number;
  readonly #question: Question & { draw?: number };
  /** Given where prompts are to be recorded. */
  readonly #render: ((prompt: Prompt) => string) | undefined;
  /** By showing, in the order asked. */
  readonly #steps: StepSlots[] = [];
  readonly #flags = new Set<Flag>();
  readonly #cost = noCost();

  /** `index` is the question's place in the plan's. */
  constructor(
    plan: Plan,
    planned: PlannedArm,
    { index, question }: { index: number; question: Question & { draw?: number } },
    render?: (prompt: Prompt) => string,
  ) {
    this.#plan = plan;
    this.#planned = planned;
    this.#questionIndex = index;
    this.#question = question;
    this.#render = render;
  }

  async run(task: MethodTask, submit: Submit): Promise<Item> {
    const { method, repeat } = this.#planned.arm;
    const context = this.#createContext(submit);
    const { result } = await runMethod(task, blind(this.#question), {
      method,
      seeds: seeds(this.#plan.experiment.seed, repeat),
      flag: context.flag,
      ask: (showing) => this.#ask(context, showing),
      generate: (writing) => generateText(context, writing, this.#nextSteps()),
    });
    return { ...this.snapshot(), ...result };
  }

  snapshot(): PendingItem {
    return {
      id: this.#question.id,
      question: this.#questionIndex,
      gold: this.#question.gold,
      ...(this.#question.goldText !== undefined && { goldText: this.#question.goldText }),
      answer: null,
      outcome: "pending",
      flags: [...this.#flags].sort(),
      steps: this.#steps.flat().filter((step) => step !== null),
      cost: { ...this.#cost },
    };
  }

  #createContext(submit: Submit): ItemContext {
    const { seed } = this.#plan.experiment;
    const { arm, dataset, style } = this.#planned;
    const { settings, repeat } = arm;
    const question = this.#question;
    return {
      reading: READINGS[arm.reading],
      settings,
      style,
      question,
      seed,
      repeat,
      examplesFor: (count) => dataset.sampler.setFor(exampleSetKey(arm, question)).resizeTo(count),
      submit: (request) => this.#submit(request, submit),
      flag: (flag) => this.#flags.add(flag),
      render: this.#render,
    };
  }

  #nextSteps(): StepSlots {
    return at(this.#steps, this.#steps.push([]) - 1);
  }

  async #ask(context: ItemContext, showing: Showing): Promise<Distribution> {
    return distributionOf(await readShowing(context, showing, this.#nextSteps()));
  }

  async #submit<Asked extends Request>(request: Asked, submit: Submit): Promise<AnswerTo<Asked>> {
    const reply = await submit(request);
    if (reply.kind === "too-long") throw new ItemError("too-long", reply.message);
    if (reply.kind === "refused") throw new ItemError("failed", reply.message);
    if (reply.kind !== request.kind)
      throw new Error(`The model answered a "${request.kind}" request with "${reply.kind}".`);
    if (reply.unreliable) this.#flags.add("unreliable");
    addCost(this.#cost, { ...costAsAsked(reply), ...reply.work });
    return reply as AnswerTo<Asked>;
  }
}
