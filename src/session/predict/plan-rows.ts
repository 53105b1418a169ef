// Plans new rows for the runner, so that neither a row's place nor the other rows affect its answer.
import { at, commonest, getOrMake, groupsOf, range } from "../../core/lists.ts";
import { AS_GIVEN } from "../../core/grid-axes.ts";
import { blind, type Question } from "../../core/question.ts";
import { seeds } from "../../core/random.ts";
import type { NewRow } from "../../datasets/read-new-rows.ts";
import type { LoadedDataset } from "../../experiment/dataset-plan.ts";
import { type AskedQuestion, makePlan, type Plan } from "../../experiment/plan.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { sha256 } from "../../io/hash.ts";
import { bindFitting } from "../../methods/fitting.ts";
import type { Method, MethodResolver } from "../../methods/method.ts";
import type { Recorded } from "./setup.ts";

/** In hexadecimal digits. */
const ID_LENGTH = 32;
const HASHES_AT_ONCE = 1000;
/** A method that is fitted on scored questions chooses among this many. */
const MAX_OFFERED = 2000;

/**
 * The distinct questions, and for each row its question's index or null. An id is a hash of the content, so every seeded
 * draw follows from what a row says. They are sorted by their text, which also brings shared prefixes together.
 */
export async function distinctQuestions(
  rows: readonly NewRow[],
  dataset: string,
): Promise<{ questions: AskedQuestion[]; indices: (number | null)[] }> {
  const byContent = new Map<string, AskedQuestion>();
  const ofRows = rows.map(({ question }) => {
    if (typeof question === "string") return null;
    const { subject, stem, options, classes } = question;
    const content = JSON.stringify([subject, stem, classes ? [] : options]);
    return getOrMake(byContent, content, () => ({ ...question, dataset, id: "", gold: null }));
  });
  const sorted = [...byContent].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const batch of groupsOf(sorted, HASHES_AT_ONCE)) {
    await Promise.all(batch.map(async ([content, one]) => (one.id = (await sha256(content)).slice(0, ID_LENGTH))));
  }
  const questions = sorted.map(([, question]) => question);
  const indexOf = new Map(questions.map((question, index) => [question, index]));
  return { questions, indices: ofRows.map((question) => (question && indexOf.get(question)) ?? null) };
}

interface Parts {
  experiment: Experiment;
  resolve: MethodResolver;
  /** Either the labelled questions that examples are drawn from, or what a run recorded. */
  labelled?: LoadedDataset;
  recorded?: Recorded;
}

/** A plan of one arm, whose positions are the indices of `rows`. */
export function planRows(rows: readonly AskedQuestion[], { experiment, resolve, labelled, recorded }: Parts): Plan {
  const training = labelled ? (labelled.training ?? labelled.questions) : null;
  const { name, instruction } = labelled ?? at(experiment.datasets, 0);
  // Planned on a blank question, since examples are kept apart from the questions that a plan scores.
  const { classes, options } = at(rows, 0);
  const usual = commonest((training ?? rows).map((question) => question.options.length));
  const blank = {
    id: "",
    stem: "",
    options: classes ? options : range(usual).map(() => ""),
    gold: null,
    subject: null,
  };
  const oneDraw = { questionsPerDraw: null, repeats: 1, options: [AS_GIVEN], ...(recorded && { shots: [0] }) };
  const toTheEnd = { limit: null, timed: false, until: undefined, minutes: undefined };
  const fitted = recorded?.fitted;
  const plan = makePlan(
    { ...experiment, ...oneDraw, ...toTheEnd },
    [{ name, instruction, questions: [{ ...blank, classes }], training, shuffle: false, skipReferring: false }],
    (method) => (fitted ? withFitted(resolve(method), fitted) : resolve(method)),
  );

  // A method's baselines come before it.
  const planned = at(plan.arms, plan.arms.length - 1);
  const fitting = bindFitting(planned.method, planned.arm.settings);
  let studied = planned.studied.map((index) => at(plan.questions, index));
  if (fitting?.on === "scored") {
    const offered = seeds(
      experiment.seed,
      0,
    )("studied")
      .shuffle<Question>(training ?? rows)
      .slice(0, MAX_OFFERED);
    // Renamed, so that no row is answered in another way for having been studied.
    const copies = new Map(offered.map((one) => [blind(one), { ...one, dataset: name, id: `studied ${one.id}` }]));
    studied = fitting.choose([...copies.keys()]).flatMap((question) => copies.get(question) ?? []);
  }
  const places = { questions: range(rows.length), studied: studied.map((_, index) => rows.length + index) };
  return { ...plan, questions: [...rows, ...studied], arms: [{ ...planned, ...places, index: 0, size: rows.length }] };
}

/** The method with what it was fitted to, and nothing left to fit. */
function withFitted(method: Method, fitted: object): Method {
  return {
    ...method,
    fitting: undefined,
    decide: (question, tools, settings) => method.decide(question, tools, settings, fitted),
  };
}
