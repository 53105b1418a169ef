import type { Ask, Distribution, Showing, Writing } from "../../core/ask.ts";
import { MethodError } from "../../core/errors.ts";
import { counted } from "../../core/format-text.ts";
import type { Flag, Step } from "../../core/item.ts";
import { at, sum } from "../../core/lists.ts";
import { blind, type Question } from "../../core/question.ts";
import { seeds } from "../../core/random.ts";
import { distributionOf } from "../../core/unlisted-labels.ts";
import { type Arm, promptStyleOf } from "../../experiment/arms.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { methodInfo } from "../../methods/registry.ts";
import { runMethod, type ItemResult, type MethodTask } from "../../methods/run-method.ts";
import { parseAnswer } from "../../readings/answer-parser.ts";
import { generateText } from "../../readings/generate-text.ts";
import { labelSeries } from "../../readings/prompts/labels.ts";
import { readShowing, type ItemContext, type StepSlots } from "../../readings/read-showing.ts";
import { READINGS } from "../../readings/registry.ts";
import { RecordedShowing } from "./recorded-showing.ts";

type Wording = Pick<ItemContext, "style" | "examplesFor" | "render">;
type Replayed = { flags: Flag[]; steps: StepSlots };

/**
 * Runs a method and its reading on recorded steps in place of the model. Throws unless the method asks for exactly
 * those steps. The returned steps are recomputed from the recorded model output.
 */
export async function replay(
  arm: Arm,
  task: MethodTask,
  experiment: Experiment,
  question: Question,
  recorded: readonly Step[],
): Promise<{ decided: ItemResult & Replayed; readOtherwise: string[] }> {
  const { length } = question.options;
  // Fails early, so that a short record cannot make a method shuffle and show a huge number of options. One option may
  // go unshown: SEDE's bye, if the first round leaves no answer.
  if (methodInfo(arm.method).builtIn && sum(recorded.map(({ shown }) => shown.length)) < length - 1)
    throw new Error(`its steps show fewer options than the ${length} that it has`);
  const replayed = await replayPartially(arm, limitSteps(task, recorded.length), experiment, question, recorded);
  const { result, flags, steps, faults, used, readOtherwise } = replayed;
  if (faults.length > 0) throw faults[0];
  if (flags.includes("method-error"))
    throw new MethodError(`it fails in replay: ${String(result.error).replace(/\.$/, "")}`);
  if (used < recorded.length) throw new Error(`the method ends after ${used} of its ${recorded.length} steps`);
  // An error's wording is not part of the result.
  delete result.error;
  return { decided: { ...result, flags, steps }, readOtherwise };
}

/** Every showing leaves a step, so a method that asks for more is stopped at once. */
function limitSteps(task: MethodTask, steps: number): MethodTask {
  let asked = 0;
  return (question, fresh) =>
    task(question, () => {
      const tools = fresh();
      const ask: Ask = (showing) => {
        if (++asked > steps) throw new Error(`the method asks for more than its ${counted(steps, "step")}`);
        return tools.ask(showing);
      };
      return { ...tools, ask };
    });
}

/** Replays as far as the recorded steps allow. `wording` is needed only to rebuild prompts. */
export async function replayPartially(
  arm: Arm,
  task: MethodTask,
  experiment: Experiment,
  question: Question,
  recorded: readonly Step[],
  wording: Wording = { style: promptStyleOf(experiment, arm), examplesFor: () => [] },
): Promise<Replayed & { result: ItemResult; faults: unknown[]; used: number; readOtherwise: string[] }> {
  const flags = new Set<Flag>();
  const flag = (raised: Flag): void => void flags.add(raised);
  const { seed } = experiment;
  const { settings, repeat } = arm;
  const context = { reading: READINGS[arm.reading], settings, question, seed, repeat, flag, ...wording };
  const steps: StepSlots[] = [];
  const nextSteps = (): StepSlots => at(steps, steps.push([]) - 1);
  const readOtherwise: string[] = [];
  let next = 0;

  async function ask(showing: Showing): Promise<Distribution> {
    const record = new RecordedShowing(recorded, next, showing);
    const start = next;
    // The rules for parsing replies change between releases, and a run keeps the answers that it parsed.
    const answerIn = (reply: string, options: readonly string[]): number | null => {
      const [then, now] = [record.recordedAnswer, parseAnswer(reply, options, context.style.labels)];
      const label = (option: number | null): string =>
        labelSeries(context.style.labels, options.length)[option ?? -1] ?? "no answer";
      if (then !== now) readOtherwise.push(`step ${start} was read as ${label(then)}, and today is ${label(now)}.`);
      return then;
    };
    const observed = readShowing({ ...context, submit: record.submit, answerIn }, showing, nextSteps());
    // A reading asks for all its generations before it awaits anything.
    next = record.end;
    const step = await observed;
    // Uses the recorded probabilities, because recomputing them could break an exact tie.
    return distributionOf({ ...step, probabilities: record.conclusion().probabilities });
  }

  function generate(writing: Writing): Promise<string> {
    const { submit } = new RecordedShowing(recorded, next++, writing);
    return generateText({ ...context, submit }, writing, nextSteps());
  }

  const sources = { method: arm.method, seeds: seeds(seed, repeat), ask, generate, flag };
  const { result, faults } = await runMethod(task, blind(question), sources);
  return { result, flags: [...flags].sort(), steps: steps.flat(), faults, used: next, readOtherwise };
}
