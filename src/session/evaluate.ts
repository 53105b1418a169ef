import { z } from "zod";
import { version } from "../../package.json";
import { InputError } from "../core/errors.ts";
import { at, uniqueNames } from "../core/lists.ts";
import type { Model } from "../core/model.ts";
import type { Question } from "../core/question.ts";
import { classListSchema } from "../experiment/plan-schema.ts";
import { makePlan } from "../experiment/plan.ts";
import { type DatasetSpec, type Experiment, parseExperiment } from "../experiment/schema.ts";
import type { SettingKey } from "../experiment/settings.ts";
import { validate } from "../experiment/validation.ts";
import { type StoredItem, RunAggregator } from "../results/run-aggregator.ts";
import { type RunFile, toRunFile } from "../results/run-file/run-file.ts";
import { type AnswerCache, memoryCache } from "../runner/answer-cache.ts";
import { runModel } from "../runner/runner.ts";
import { loadMethods } from "../sandbox/experiment-methods.ts";

export type GivenQuestion = Pick<Question, "stem" | "options"> & Partial<Question>;

/** A model that knows its own limits, as `connectServer`'s does. */
export interface CheckedModel extends Model {
  /** Default: its `identity`. */
  nameInResults?: string;
  /** Throws if the model cannot run the experiment. Returns notes for the run's warnings. */
  checkExperiment?(experiment: Experiment): string[];
}

/** The experiment's settings are arguments too, except `context`, which the caller's model decides. */
export interface Evaluation
  extends
    Partial<Pick<Experiment, Exclude<SettingKey, "context" | "shots">>>,
    Partial<Pick<DatasetSpec, "shuffle" | "skipReferring">> {
  model: CheckedModel;
  questions: readonly GivenQuestion[];
  /** Where examples come from. Default: held out of the questions. */
  demos?: readonly GivenQuestion[];
  /** Names, or objects with a name, a reading, settings and any method file's `source`. The first is the baseline. */
  methods?: readonly (string | ({ name: string } & Record<string, unknown>))[];
  /** The name of a ready set, such as "varied", or a list of prompts and such names. */
  prompts?: string | readonly (string | Record<string, unknown>)[];
  shots?: Experiment["shots"] | Experiment["shots"][number];
  /** Default: an in-memory cache for this call. Null sends every request to the model. */
  cache?: AnswerCache | null;
  withPrompts?: boolean;
  /** Stops the run. The results so far are returned. */
  signal?: AbortSignal;
}

const question = z
  .object({
    id: z.string().optional(),
    stem: z.string(),
    options: z.array(z.string()).refine(({ length }) => length !== 1, "must be two or more, or none."),
    gold: z.int().min(0).nullable().default(null),
    subject: z.string().nullable().default(null),
    rationale: z.string().optional(),
    goldText: z.string().optional(),
    classes: classListSchema.optional(),
  })
  .refine(({ gold, options }) => gold === null || gold < options.length, 'has a "gold" that is past its last option.');

/** Runs methods on any model, and returns what a run file holds. */
export async function evaluate(evaluation: Evaluation): Promise<RunFile> {
  const { model, questions: given, demos, cache = memoryCache(), withPrompts = false, signal, ...rest } = evaluation;
  const { shuffle, skipReferring, ...settings } = rest;
  const [name, modelName] = ["questions", model.nameInResults ?? model.identity];
  const parsed = parseExperiment({
    ...settings,
    models: [modelName],
    datasets: [{ name, shuffle, skipReferring }],
  });
  const { experiment, resolve } = await loadMethods(parsed);
  const notes = model.checkExperiment?.(experiment) ?? [];
  const questions = parseQuestions(given, name);
  if (questions.length === 0) throw new InputError("questions cannot be empty.");
  const training = demos ? parseQuestions(demos, "demos") : null;
  const plan = makePlan(experiment, [{ ...at(experiment.datasets, 0), questions, training }], resolve);

  const aggregator = new RunAggregator(plan, { winnow: version, reuse: cache !== null, models: [] }, notes);
  const items = new Map<string, StoredItem>();
  const hooks = aggregator.hooks((entered) => items.set(`${entered.arm} ${entered.position}`, entered));
  const status = await runModel(plan, modelName, model, { ...hooks, cache, withPrompts, signal }).then(
    () => "finished" as const,
    (error: unknown) => {
      if (!signal?.aborted) throw error;
      return "stopped" as const;
    },
  );
  const inOrder = [...items.values()].sort((a, b) => a.position - b.position);
  return toRunFile(aggregator.record(status), plan.questions, inOrder);
}

function parseQuestions(given: unknown, name: string): Question[] {
  const questions = validate(z.array(question), given, name);
  const ids = uniqueNames(questions.map(({ id }, index) => id ?? String(index + 1)));
  return questions.map((parsed, index) => ({ ...parsed, id: ids[index] ?? "" }));
}
