import { InputError } from "../core/errors.ts";
import { at, getOrMake, sum } from "../core/lists.ts";
import { blind, type Question } from "../core/question.ts";
import { seeds } from "../core/random.ts";
import { counted } from "../core/format-text.ts";
import { refersToOthers } from "../datasets/referring-options.ts";
import { type OptionCount, resizeOptions, type ResizedQuestion } from "../datasets/resize-options.ts";
import type { Method, MethodResolver } from "../methods/method.ts";
import type { PromptStyle } from "../readings/prompts/build-prompt.ts";
import { type Arm, checkGrid, exampleKindOf, expandArms, promptStyleOf } from "./arms.ts";
import { type DatasetPlan, type LoadedDataset, planDataset } from "./dataset-plan.ts";
import type { ExampleSetKey } from "./example-sampler.ts";
import { bindFitting } from "../methods/fitting.ts";
import type { Experiment } from "./schema.ts";

export interface AskedQuestion extends ResizedQuestion {
  dataset: string;
  /** It has an option such as "all of the above". */
  refersToOthers?: true;
  /** It is asked for fitting, and is not scored. */
  spare?: true;
  /** The draw of examples that it is shown. Absent for the first, which is 0. */
  draw?: number;
  /** It repeats an earlier question, and has no mark. Only a run that was migrated from version 1 has any. */
  repeated?: true;
}

export interface PlannedArm {
  /** Its place in the run's arms. */
  index: number;
  arm: Arm;
  method: Method;
  style: PromptStyle;
  dataset: DatasetPlan;
  /** Per question of the sample: its index in the plan's `questions`, or null where this arm leaves it out. */
  questions: (number | null)[];
  /** How many of those it asks. */
  size: number;
  /** The questions that its method is fitted on, as indices likewise. */
  studied: number[];
}

/** Everything that a run will ask, settled before any model is loaded. */
export interface Plan {
  experiment: Experiment;
  datasets: DatasetPlan[];
  arms: PlannedArm[];
  /** Once each, as asked. */
  questions: AskedQuestion[];
  /** How many items the run has. */
  size: number;
  notes: string[];
  /** Where its methods came from, for planning a variant of this run. */
  resolveMethod: MethodResolver;
}

export function makePlan(
  experiment: Experiment,
  loaded: readonly LoadedDataset[],
  resolveMethod: MethodResolver,
): Plan {
  checkGrid(experiment);
  const datasets = loaded.map((dataset) => planDataset(dataset, experiment, resolveMethod));
  const named = (name: string): DatasetPlan =>
    at(
      datasets.filter((dataset) => dataset.name === name),
      0,
    );
  const notes = new Set(datasets.flatMap((dataset) => dataset.notes));

  const questions: AskedQuestion[] = [];
  // A question that is not resized is the same object in every arm, and so is listed once.
  const indices = new Map<DatasetPlan, Map<Question, number>>();
  const variants = new Map<string, (number | null)[]>();

  function ask(dataset: DatasetPlan, { options, repeat }: Arm, part: "sample" | "spare"): (number | null)[] {
    const key = JSON.stringify([dataset.name, options, repeat, part]);
    return getOrMake(variants, key, () => resizeAll(dataset, options, repeat, part));
  }

  function studiedBy(arm: Arm, method: Method): number[] {
    const fitting = bindFitting(method, arm.settings);
    if (!fitting) return [];
    const offered = ask(named(arm.dataset), arm, fitting.on === "spare" ? "spare" : "sample").filter(
      (index) => index !== null,
    );
    if (offered.length === 0) {
      throw new InputError(
        `${arm.dataset} has no question to spare for fitting that can have ${arm.options} options. Give other --demos, or a threshold.`,
      );
    }
    const indexOf = new Map(offered.map((index) => [blind(at(questions, index)), index]));
    return fitting.choose([...indexOf.keys()]).flatMap((question) => indexOf.get(question) ?? []);
  }

  function resizeAll(
    dataset: DatasetPlan,
    options: OptionCount,
    repeat: number,
    part: "sample" | "spare",
  ): (number | null)[] {
    const listed = getOrMake(indices, dataset, () => new Map<Question, number>());
    const asked = dataset[part].map((question, position) => {
      const resized = resizeOptions(question, options, dataset.shuffle, dataset.pool, seeds(experiment.seed, repeat));
      if (!resized) return null;
      const draw = part === "sample" ? at(dataset.draws, position) : 0;
      const flag = {
        ...(draw > 0 && { draw }),
        ...(refersToOthers(resized) && { refersToOthers: true as const }),
        ...(part === "spare" && { spare: true as const }),
      };
      return getOrMake(listed, resized, () => questions.push({ dataset: dataset.name, ...resized, ...flag }) - 1);
    });
    const leftOut = asked.filter((index) => index === null).length;
    if (leftOut > 0 && part === "sample") {
      notes.add(
        `${dataset.name}: ${counted(leftOut, "question")} left out, for want of a way to give them ${options} options.`,
      );
    }
    return asked;
  }

  const arms = expandArms(experiment, (name, wanted) => named(name).shotsOf(wanted)).map((arm, index) => {
    const dataset = named(arm.dataset);
    const asked = ask(dataset, arm, "sample");
    const size = asked.filter((question) => question !== null).length;
    const [method, style] = [resolveMethod(arm.method), promptStyleOf(experiment, dataset.instruction)];
    return {
      index,
      arm,
      method,
      style,
      dataset,
      questions: asked,
      size,
      studied: size > 0 ? studiedBy(arm, method) : [],
    };
  });

  const size = sum(arms.map((arm) => arm.size));
  if (size === 0) throw new InputError(`No question is left to ask. ${[...notes].join(" ")}`);
  return { experiment, datasets, arms, questions, size, notes: [...notes], resolveMethod };
}

/** Which examples an arm shows before a question. */
export function exampleSetKey(
  { model, method, reading, repeat, shots }: Arm,
  { subject, draw = 0 }: Pick<AskedQuestion, "subject" | "draw"> = { subject: null },
): ExampleSetKey {
  if (shots === 0) return { repeat, shots, subject, model, kind: "plain" };
  return { repeat, draw, shots, subject, model, kind: exampleKindOf({ name: method, reading }) };
}
