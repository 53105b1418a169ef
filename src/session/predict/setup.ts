// What it takes to answer new rows, as JSON: one model, method and prompt, and where the examples come from.
import { InputError } from "../../core/errors.ts";
import { at, groupBy } from "../../core/lists.ts";
import type { Class, Question } from "../../core/question.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import type { AskedQuestion } from "../../experiment/plan.ts";
import type { Experiment } from "../../experiment/schema.ts";
import type { RunRecord, ShownExamples } from "../../results/run-record.ts";
import { exampleSetsShown } from "../../results/step-prompts.ts";

export interface PredictionSetup {
  /** It has one arm. */
  experiment: Experiment;
  /** How to read the rows. What it leaves out is detected. */
  mapping: Mapping;
  /** Set if the rows are texts to classify. Otherwise the experiment's dataset may have classes. */
  classes?: Class[];
  /** Absent if examples are to be drawn from the experiment's dataset, and the method fitted. */
  recorded?: Recorded;
}

/** What a run showed and fitted, so that its files are not needed again. */
export interface Recorded {
  fitted?: object;
  /** For each subject, its first draw of examples: one set for each number of options that was shown. */
  draws: { subject: string | null; sets: ShownExamples[] }[];
  /** Those examples' questions, with all their options. */
  examples: Question[];
}

/** The setup of one arm of a run. `run` must have its examples. */
export function setupFromRun(run: RunRecord, questions: readonly AskedQuestion[], armIndex: number): PredictionSetup {
  const { experiment, demonstrations, demonstrationSets } = run;
  const arm = at(run.arms, armIndex);
  const asked = questions.filter(({ dataset, spare }) => dataset === arm.dataset && !spare);
  const draws = Array.from(
    groupBy(asked, ({ subject }) => subject),
    ([subject, same]) => ({ subject, sets: exampleSetsShown(demonstrationSets, arm, at(same, 0)) }),
  ).filter(({ sets }) => sets.length > 0);
  if (arm.shots > 0 && draws.length === 0) throw new InputError("The run does not record its examples. Run it again.");
  const ids = new Set(draws.flatMap(({ sets }) => at(sets, 0).examples.map(({ id }) => id)));

  const datasets = experiment.datasets.filter(({ name }) => name === arm.dataset);
  const { source, hash, info } = experiment.methods.find(({ name }) => name === arm.method) ?? {};
  const file = source === undefined ? {} : { source, hash, info };
  const { options, classes } = at(asked, 0);
  return {
    experiment: {
      ...experiment,
      models: experiment.models.filter(({ name }) => name === arm.model),
      datasets,
      methods: [{ ...arm.settings, ...file, name: arm.method, reading: arm.reading, shots: null }],
      prompts: experiment.prompts?.filter(({ name }) => name === arm.prompt),
      shots: [arm.shots],
    },
    mapping: { ...columnsOf(at(datasets, 0).mapping), ...(options.length === 0 && { answerAs: "open-ended" }) },
    classes,
    recorded: {
      fitted: "questions" in arm.fitted ? arm.fitted : undefined,
      draws,
      examples: demonstrations.filter(({ dataset, id }) => dataset === arm.dataset && ids.has(id)),
    },
  };
}

/** New rows have the run's columns, but may be saved in another way. */
function columnsOf({ question, passage, options, subject, answer, answerAs, header }: Mapping = {}): Mapping {
  return {
    ...{ question, passage, subject, answer, answerAs },
    // Rows that have no key cannot have the right option in a column of its own.
    ...(answerAs !== "right-option" && { options }),
    ...(header === 0 && { header }),
  };
}
