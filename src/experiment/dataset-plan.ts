// Divides a dataset's questions into the scored sample, the examples, and the spare ones for fitting.
import { InputError } from "../core/errors.ts";
import { counted } from "../core/format-text.ts";
import { at, commonest, range } from "../core/lists.ts";
import { hasAnswer, isLabelled, type Question } from "../core/question.ts";
import { seeds } from "../core/random.ts";
import { hasUnevenAnswers } from "../datasets/answer-positions.ts";
import { nearCopyFinder, withoutRepeats } from "../datasets/duplicates.ts";
import { refersToOthers } from "../datasets/referring-options.ts";
import { contentKey, createOptionPool, type OptionPool } from "../datasets/resize-options.ts";
import type { MethodResolver } from "../methods/method.ts";
import { methodInfo } from "../methods/registry.ts";
import { CLASS_INSTRUCTION, OPEN_INSTRUCTION } from "../readings/prompts/build-prompt.ts";
import { changesOptionCount, methodsOf, movesOptions, ownShotsOf } from "./arms.ts";
import { assignDraws } from "./assign-example-draws.ts";
import { withClassesOf } from "./class-examples.ts";
import { ExampleSampler, type ExampleSetKey, isNumeric } from "./example-sampler.ts";
import { harnessPrompts } from "./harness-prompt.ts";
import { exampleKindOf } from "./reading-compatibility.ts";
import type { Correction } from "./rules-since-v1.ts";
import { type Experiment, hasUsualInstruction } from "./schema.ts";

/** Fitting uses this share of the number of scored questions, and at least `least`. */
const SPARE = { share: 0.05, least: 30 };

/** A dataset of an experiment, with its files read. */
export interface LoadedDataset {
  name: string;
  questions: Question[];
  /** Null where no file of examples was given. */
  training: Question[] | null;
  /** For these two, null lets the plan decide. */
  shuffle: boolean | null;
  skipReferring?: boolean | null;
  /** Overrides the experiment's instruction. */
  instruction?: string | null;
}

/** Which questions of a dataset are scored, and which serve as examples. */
export interface DatasetPlan {
  name: string;
  /** The first `limit` of one seeded shuffle. */
  sample: Question[];
  /** How many questions the sample would have with no `limit`. */
  scorable: number;
  /** For each sampled question, the number of its draw of examples. */
  draws: number[];
  /** Labelled questions that are neither scored nor examples. Empty unless a method is fitted on them. */
  spare: Question[];
  shuffle: boolean;
  instruction: string;
  pool: OptionPool;
  sampler: ExampleSampler;
  /** `first` is whether the examples are the first of their file. */
  shotsOf: (wanted: number | "options", first: boolean) => number;
  notes: string[];
  /** The corrections that have applied so far. Examples are drawn lazily, so the list can grow during a run. */
  corrections: () => Correction[];
}

export function planDataset(loaded: LoadedDataset, experiment: Experiment, resolve: MethodResolver): DatasetPlan {
  const { name, questions } = loaded;
  const { limit, prompts } = experiment;
  /** Whether examples are the first of their file: for no prompt, for all, or both. */
  const orders = [...new Set(prompts?.map(({ examples }) => examples === "first") ?? [false])];
  const questionsPerDraw = orders.includes(false) ? experiment.questionsPerDraw : null;
  checkKind(loaded, experiment);
  const uneven = hasUnevenAnswers(questions);
  // A resized question is shuffled, so the others must be too, or option counts would differ in more than their count.
  const shuffle = loaded.shuffle ?? (needsShuffling(questions, experiment) || changesOptionCount(experiment));
  const optionsMove = shuffle || changesOptionCount(experiment) || movesOptions(experiment);
  const skipReferring = loaded.skipReferring ?? optionsMove;
  // Only an explicit setting filters the example and padding pools, or adding a method would change both.
  const inUse = (question: Question): boolean => !loaded.skipReferring || !refersToOthers(question);
  const { classes } = at(questions, 0);
  const classified = classes && loaded.training && withClassesOf(classes, loaded.training);
  const training = (classified ?? loaded).training?.filter(inUse);
  // Questions are left out after the shuffle, so that the others keep their order.
  const rows = seeds(experiment.seed, 0)("sample").shuffle(questions);
  const distinct = withoutRepeats(rows);
  const shuffled = skipReferring ? distinct.filter((question) => !refersToOthers(question)) : distinct;
  const pool = createOptionPool(training ?? [], questions.filter(inUse));
  const nearCopiesOf = nearCopyFinder([...questions, ...(training ?? [])]);
  const usable = distinct.filter(inUse);
  const isUsable = new Set(usable);
  const inFileOrder = questions.filter((question) => isUsable.has(question));
  const sampler = new ExampleSampler(usable, inFileOrder, training ?? [], pool, nearCopiesOf, experiment);

  /** Also excludes copies and near copies of `taken`. */
  function excluding(all: readonly Question[], taken: readonly Question[]): readonly Question[] {
    if (taken.length === 0) return all;
    const [contents, isNearCopy] = [new Set(taken.map(contentKey)), nearCopiesOf(taken)];
    return all.filter((question) => !contents.has(contentKey(question)) && !isNearCopy(question));
  }

  const usual = commonest(questions.map(({ options }) => options.length));
  const asNumber = (wanted: number | "options"): number => (wanted === "options" ? usual : wanted);
  const shotsOf = (wanted: number | "options", first = false): number => sampler.available(asNumber(wanted), first);
  const wanted = methodsOf(experiment).flatMap((spec) =>
    [ownShotsOf(spec) ?? experiment.shots]
      .flat()
      .flatMap((shots) => orders.map((first) => ({ shots: asNumber(shots), kind: exampleKindOf(spec), first }))),
  );
  const fits = experiment.methods.some((spec) => resolve(spec.name).fitting?.on(spec) === "spare");
  const forFitting = fits && !sampler.heldOut ? seeds(experiment.seed, 0)("fitting").shuffle(sampler.candidates) : [];
  // A question used for fitting is shown its own subject's examples, so it must not be one of them.
  const subjects = new Set(sampler.heldOut ? [null] : [...shuffled, ...forFitting].map(({ subject }) => subject));
  const keys = [...new Map(wanted.map((use) => [JSON.stringify(use), use])).values()].flatMap(
    ({ shots, kind, first }) =>
      range(experiment.repeats).flatMap((repeat) =>
        Array.from(subjects, (subject): ExampleSetKey => ({
          repeat,
          shots: shotsOf(shots, first),
          kind,
          subject,
          first,
        })),
      ),
  );
  const examples = [...new Set(keys.flatMap((key) => sampler.questionsFor(key)))];
  const firstUnused = excluding(shuffled, sampler.heldOut ? examples : []);
  const largest = Math.max(...experiment.shots.map((shots) => shotsOf(shots)));
  const drawsFor = (list: readonly Question[]): number[] =>
    assignDraws(list, questionsPerDraw, (subject) => sampler.exhaustedSource({ repeat: 0, shots: largest, subject }));
  const redraws = drawsFor(firstUnused.slice(0, limit ?? undefined)).includes(1);
  const heldForLater = redraws ? keys.flatMap((key) => sampler.heldOutForLaterDraws(key)) : [];
  const unused = excluding(firstUnused, heldForLater);

  const fittable = excluding(forFitting, examples).filter((question) => !skipReferring || !refersToOthers(question));
  const spare = fits ? spareQuestions(unused, fittable, experiment) : [];
  if (fits && spare.length === 0)
    throw new InputError(
      `${name} has no labelled question to spare for fitting. Give a file of examples (--demos), or a threshold.`,
    );
  sampler.withhold(spare);
  const scorable = excluding(unused, spare);
  const sample = scorable.slice(0, limit ?? undefined);

  // A dropped row counts as a correction only if the sample would have included it.
  const reached = sample.length === limit ? rows.slice(0, rows.indexOf(at(sample, limit - 1))) : rows;
  const [kept, exact] = [new Set(distinct), new Set([...examples, ...heldForLater, ...spare].map(contentKey))];
  const isNearCopy = nearCopiesOf(sampler.heldOut ? examples : []);
  const leftOut = {
    "repeated-questions": (sampler.heldOut && examples.length > 0 ? rows : reached).some((row) => !kept.has(row)),
    "near-copies": reached.some((row) => isNearCopy(row) && !exact.has(contentKey(row))),
  };

  const notes = classified?.notes ?? [];
  if (unused.length < shuffled.length) {
    const why = training ? "its file of examples has no usable question of its own" : "no file of examples was given";
    notes.push(`${counted(shuffled.length - unused.length, "question")} held out as examples and not scored: ${why}.`);
  }
  const displaced = Math.min(unused.length, limit ?? Infinity) - sample.length;
  if (displaced > 0) notes.push(`${counted(displaced, "question")} held out for fitting, and scored by no method.`);
  if (fits && spare.length < SPARE.least)
    notes.push(`it can spare only ${counted(spare.length, "question")} for fitting, not ${SPARE.least}.`);
  const most = Math.max(...wanted.map(({ shots }) => shots));
  const fewest = Math.min(...orders.map((first) => shotsOf(most, first)));
  if (fewest < most) notes.push(`it can spare only ${counted(fewest, "example")}, not ${most}.`);
  const firstExamples = new Set(keys.flatMap((key) => (key.first ? sampler.questionsFor(key) : [])));
  const givenAway = sample.length - excluding(sample, [...firstExamples]).length;
  if (givenAway > 0)
    notes.push(`the first examples of its file are, or nearly are, ${counted(givenAway, "question")} that it scores.`);
  if (experiment.nonNumeric && examples.some(isNumeric))
    notes.push("it has too few examples whose options are not numbers, so some are numeric.");
  if (distinct.length < rows.length)
    notes.push(`${counted(rows.length - distinct.length, "row")} left out: a repeated question counts once.`);
  if (shuffle && uneven) notes.push("the right answers' positions are very uneven, so the options are shuffled.");
  if (!shuffle && uneven && loaded.shuffle === null)
    notes.push(
      "the right answers' positions are very uneven. As in lm-evaluation-harness, the options are not shuffled.",
    );
  notes.push(...describeSample(sample, distinct.length - shuffled.length, optionsMove));

  return {
    name,
    sample,
    scorable: scorable.length,
    draws: drawsFor(sample),
    spare,
    shuffle,
    instruction: instructionOf(loaded.instruction, at(questions, 0), experiment),
    pool,
    sampler,
    shotsOf,
    notes: notes.map((note) => `${name}: ${note}`),
    corrections: () => [
      ...(["repeated-questions", "near-copies"] as const).filter((correction) => leftOut[correction]),
      ...sampler.corrections,
      ...(pool.passedOver ? (["referring-padding"] as const) : []),
    ],
  };
}

/** With lm-evaluation-harness's prompt, options stay where the harness has them. */
export function needsShuffling(questions: readonly Question[], experiment: Experiment): boolean {
  return harnessPrompts(experiment).length === 0 && hasUnevenAnswers(questions);
}

/** `own` is the dataset's instruction, if it has one. Any of its questions tells its kind. */
export function instructionOf(own: string | null | undefined, question: Question, experiment: Experiment): string {
  if (own || !hasUsualInstruction(experiment)) return own ?? experiment.instruction;
  if (question.classes) return CLASS_INSTRUCTION;
  return question.options.length === 0 ? OPEN_INSTRUCTION : experiment.instruction;
}

/** Throws if the set's examples or a method are of another kind than the set. */
function checkKind({ name, questions, training }: LoadedDataset, { methods }: Experiment): void {
  const isOpen = ({ options }: Question): boolean => options.length === 0;
  const openEnded = questions.some(isOpen);
  if ([...questions, ...(training ?? [])].some((question) => isOpen(question) !== openEnded)) {
    throw new InputError(`${name} and its examples must be of one kind: all multiple-choice, or all open-ended.`);
  }
  if (training?.[0]?.classes && !questions[0]?.classes)
    throw new InputError(`${name} has multiple-choice questions, and its examples are texts with classes.`);
  const misfit = methods.find((spec) => (methodInfo(spec).openEnded ?? false) !== openEnded)?.name;
  if (misfit === undefined) return;
  throw new InputError(
    openEnded
      ? `${name} has open-ended questions, and ${misfit} chooses among options. Use eot-open, greedy or majority.`
      : `${name} has multiple-choice questions, and ${misfit} is for open-ended ones, such as gsm8k's.`,
  );
}

/** Takes training questions first, then up to half of the scored file, from the end of its shuffled order. */
function spareQuestions(
  scorable: readonly Question[],
  training: readonly Question[],
  { limit }: Experiment,
): Question[] {
  const count = Math.max(SPARE.least, Math.ceil(SPARE.share * Math.min(scorable.length, limit ?? Infinity)));
  const unscored = Math.max(scorable.length - (limit ?? Infinity), Math.floor(scorable.length / 2));
  const farEnd = scorable.slice(scorable.length - unscored).reverse();
  return [...training, ...farEnd.filter(isLabelled)].slice(0, count);
}

function describeSample(sample: readonly Question[], skipped: number, optionsMove: boolean): string[] {
  const referring = (count: number): string => `${counted(count, "question")} with an option like "none of the above"`;
  const kept = optionsMove ? sample.filter(refersToOthers).length : 0;
  const unlabelled = sample.filter((question) => !hasAnswer(question)).length;
  return [
    skipped > 0 &&
      `${referring(skipped)} left out for every method, since such an option loses its meaning when options move (--no-skip-referring keeps them).`,
    kept > 0 && `${referring(kept)} kept, though such an option loses its meaning when options move.`,
    unlabelled > 0 && `${counted(unlabelled, "question")} without a right answer, asked but not marked.`,
  ].filter((note) => note !== false);
}
