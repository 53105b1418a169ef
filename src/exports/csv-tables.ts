// A run as CSV, with a row for each answer, each arm or each question to check.
import { acrossPrompts, AS_GIVEN, HEADING_AXES, valueOn } from "../core/grid-axes.ts";
import { type Cost, isRight, type Item } from "../core/item.ts";
import { at, sum, times } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import { listOtherColumns, otherCell } from "../datasets/shapes/other-columns.ts";
import type { Arm } from "../experiment/arms.ts";
import { type MethodResult, methodResults, readFitted } from "../results/method-result.ts";
import { confidenceOf } from "../methods/confidence.ts";
import { optionProbabilities } from "../results/option-probabilities.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { describeSuspect, findSuspects, type Suspect } from "../results/suspect-questions.ts";
import type { Comparison, PooledComparison } from "../stats/summary.ts";
import { type Column, toCsv } from "./csv.ts";

interface IndexedArm {
  index: number;
  arm: RunFile["arms"][number];
}

interface AnswerRow extends IndexedArm {
  item: Item;
  question: Question;
  probabilities: (number | null)[] | null;
}

/** `row` and `comparison` are the method's, over all its repeats, and `pooled` is over all prompts too. */
type ArmRow = IndexedArm & Pick<MethodResult, "row" | "comparison"> & { pooled: PooledComparison | undefined };

const AXIS_COLUMNS = HEADING_AXES.filter((axis) => axis !== "prompt").map((axis): Column<IndexedArm> => [
  axis,
  ({ arm }) => (axis === "options" ? optionsInWords(arm.options) : arm[axis]),
]);

/** It follows the older columns, so that scripts which count columns still work. */
const PROMPT_COLUMN: Column<IndexedArm> = ["prompt", ({ arm }) => valueOn(arm, "prompt")];

const ARM_COLUMNS: Column<IndexedArm>[] = [
  ["arm", ({ index }) => index],
  ...AXIS_COLUMNS.slice(0, 2),
  ["method", ({ arm }) => arm.method],
  ["label", ({ arm }) => arm.label],
  ["reading", ({ arm }) => arm.reading],
  ...AXIS_COLUMNS.slice(2),
  ["repeat", ({ arm }) => arm.repeat],
];

const MACRO_F1_COLUMN: Column<ArmRow> = ["macro_f1", ({ row }) => row.details.macroF1];

const POOLED_COLUMNS: Column<ArmRow>[] = [
  ["pooled_difference", ({ pooled }) => pooled?.difference],
  ["pooled_difference_low", ({ pooled }) => pooled?.interval[0]],
  ["pooled_difference_high", ({ pooled }) => pooled?.interval[1]],
  ["least_difference", ({ pooled }) => pooled?.range[0]],
  ["greatest_difference", ({ pooled }) => pooled?.range[1]],
  ["pooled_holm_p", ({ pooled }) => pooled?.holmP],
  ["pooled_verdict", ({ pooled }) => pooled?.verdict],
];

/** Each arm against the first model's arm of the same method. */
function modelColumns({ modelComparisons, experiment }: RunFile): Column<ArmRow>[] {
  if (!modelComparisons) return [];
  const byArm = new Map(modelComparisons.map((comparison) => [comparison.arm, comparison]));
  const parts: Column<Comparison>[] = [
    ["baseline_model", () => at(experiment.models, 0).name],
    ["model_difference", ({ difference }) => difference],
    ["model_difference_low", ({ interval }) => interval[0]],
    ["model_difference_high", ({ interval }) => interval[1]],
    ["model_holm_p", ({ holmP }) => holmP],
    ["model_verdict", ({ verdict }) => verdict],
  ];
  return parts.map(([name, cell]) => [
    name,
    ({ row }) => {
      const comparison = byArm.get(row.arm);
      return comparison && cell(comparison);
    },
  ]);
}

function labelColumn({ models }: RunFile["experiment"]): Column<IndexedArm>[] {
  const labels = new Map(models.map(({ name, label }) => [name, label]));
  return models.some(({ label }) => label) ? [["model_label", ({ arm }) => labels.get(arm.model)]] : [];
}

/** Only in a run that has a method whose answers are taken on trust. */
function replayColumn(notReplayed: readonly string[]): Column<IndexedArm>[] {
  return notReplayed.length > 0 ? [["not_replayed", ({ arm }) => Number(notReplayed.includes(arm.method))]] : [];
}

export function questionsCsv(
  { arms, questions, experiment }: RunFile,
  decimalComma?: boolean,
  notReplayed: readonly string[] = [],
): Blob {
  const classes = sharedClasses(questions);
  const columns: Column<AnswerRow>[] = [
    ...ARM_COLUMNS,
    ["id", ({ item }) => item.id],
    ["subject", ({ question }) => question.subject],
    ["question", ({ question }) => question.stem],
    ["option_count", ({ question }) => question.options.length],
    ["gold", ({ item }) => item.gold],
    ["gold_text", ({ item, question }) => item.goldText ?? question.options[item.gold ?? -1]],
    ["answer", ({ item }) => item.answer],
    ["answer_text", ({ item, question }) => item.answerText ?? question.options[item.answer ?? -1]],
    ["correct", ({ item }) => correctAsNumber(item)],
    ["confidence", ({ item }) => confidenceOf(item).confidence],
    ["outcome", ({ item }) => item.outcome],
    ["flags", ({ item }) => item.flags.join(" ")],
    ["error", ({ item }) => item.error],
    ...costColumns<AnswerRow>(({ item }) => item.cost, experiment.timed),
    PROMPT_COLUMN,
    ...labelColumn(experiment),
    ...replayColumn(notReplayed),
    ...times(mostOptions(questions), (option): Column<AnswerRow> => [
      `probability_${classes?.[option] ?? option}`,
      ({ probabilities }) => probabilities?.[option],
    ]),
    ...questionColumns(questions),
  ];
  const rows = arms.flatMap((arm, index) =>
    arm.items.map((item) => {
      const question = at(questions, item.question);
      return { index, arm, item, question, probabilities: optionProbabilities(item, question.options.length) };
    }),
  );
  return toCsv(columns, rows, decimalComma);
}

export function suspectsCsv(run: RunFile, decimalComma?: boolean): Blob {
  const columns: Column<Suspect>[] = [
    ["dataset", ({ question }) => question.dataset],
    ["id", ({ question }) => question.id],
    ["subject", ({ question }) => question.subject],
    ["question", ({ question }) => question.stem],
    ["gold_text", ({ question }) => question.options[question.gold ?? -1]],
    ["agreed_text", ({ agreed }) => agreed?.option],
    ["probability", ({ agreed }) => agreed?.probability],
    ["answers", ({ answers }) => answers],
    ["suspicion", describeSuspect],
    ...questionColumns(run.questions),
  ];
  return toCsv(columns, findSuspects(run), decimalComma);
}

/** The options' texts, and the file's other columns. */
function questionColumns(all: RunFile["questions"]): Column<{ question: Question }>[] {
  type Own = Column<{ question: Question }>;
  const names = listOtherColumns(all.filter(({ spare }) => !spare));
  return [
    ...times(sharedClasses(all) ? 0 : mostOptions(all), (option): Own => [
      `option_${option}`,
      ({ question }) => question.options[option],
    ]),
    ...names.map((name): Own => [name, ({ question }) => otherCell(question, name)]),
  ];
}

/** The classes' names, if they are the options of every question. The header then has them, and the rows do not. */
function sharedClasses(questions: RunFile["questions"]): string[] | null {
  const { options: names = [], classes } = questions[0] ?? {};
  const hasThem = ({ options }: Question): boolean =>
    options.length === names.length && options.every((name, index) => name === names[index]);
  return classes && questions.every(hasThem) ? names : null;
}

function mostOptions(questions: RunFile["questions"]): number {
  return questions.reduce((most, { options, spare }) => (spare ? most : Math.max(most, options.length)), 0);
}

export function armsCsv(run: RunFile, decimalComma?: boolean, notReplayed: readonly string[] = []): Blob {
  const columns: Column<ArmRow>[] = [
    ...ARM_COLUMNS,
    ["settings", ({ arm }) => JSON.stringify(arm.settings)],
    ["fitted_threshold", ({ arm }) => readFitted(arm)?.threshold],
    ["status", () => run.status],
    ["questions", ({ arm }) => arm.items.length],
    ["unanswered", ({ arm }) => arm.items.filter(({ outcome }) => outcome !== "answered").length],
    ["correct", ({ arm }) => (arm.accuracy === null ? null : sum(arm.items.map((item) => correctAsNumber(item) ?? 0)))],
    ["accuracy", ({ arm }) => arm.accuracy],
    ["mean_accuracy", ({ row }) => row.accuracy],
    ["mean_accuracy_low", ({ row }) => row.interval?.[0]],
    ["mean_accuracy_high", ({ row }) => row.interval?.[1]],
    ["baseline", ({ comparison }) => comparison && at(run.arms, comparison.baseline).label],
    ["difference", ({ comparison }) => comparison?.difference],
    ["difference_low", ({ comparison }) => comparison?.interval[0]],
    ["difference_high", ({ comparison }) => comparison?.interval[1]],
    ["fixed", ({ comparison }) => comparison?.fixed],
    ["broken", ({ comparison }) => comparison?.broken],
    ["p", ({ comparison }) => comparison?.p],
    ["holm_p", ({ comparison }) => comparison?.holmP],
    ["verdict", ({ comparison }) => comparison?.verdict],
    ...costColumns<ArmRow>(({ arm }) => arm.cost, run.experiment.timed),
    PROMPT_COLUMN,
    ...(run.pooled ? POOLED_COLUMNS : []),
    ...labelColumn(run.experiment),
    ...replayColumn(notReplayed),
    ...modelColumns(run),
    ...(run.rows.some(({ details }) => details.macroF1 !== undefined) ? [MACRO_F1_COLUMN] : []),
  ];
  const byArm = new Map(run.pooled?.map((one) => [one.arm, one]));
  const rows = acrossPrompts(methodResults(run), ({ arm }) => arm)
    .flatMap((byPrompt) =>
      byPrompt.flatMap((group) =>
        group.flatMap((result, place) => {
          const pooled = byArm.get(byPrompt[0]?.[place]?.row.arm ?? -1);
          return result.arms.map((arm) => ({ ...result, arm, pooled, index: run.arms.indexOf(arm) }));
        }),
      ),
    )
    .sort((a, b) => a.index - b.index);
  return toCsv(columns, rows, decimalComma);
}

/** 1 or 0, or null if the dataset does not give the answer. */
export function correctAsNumber(item: Item): number | null {
  const right = isRight(item);
  return right === null ? null : Number(right);
}

/** Unless a run is timed, its methods share work, so computed tokens and seconds are left empty. */
function costColumns<Row>(costOf: (row: Row) => Cost, timed: boolean): Column<Row>[] {
  return [
    ["calls", (row) => costOf(row).calls],
    ["prompt_tokens", (row) => costOf(row).promptTokens],
    ["generated_tokens", (row) => costOf(row).generatedTokens ?? 0],
    ["computed_tokens", (row) => (timed ? costOf(row).computedTokens : null)],
    ["seconds", (row) => (timed ? costOf(row).seconds : null)],
  ];
}

/** A spreadsheet would show the change "+2" as the count 2. */
function optionsInWords(options: Arm["options"]): string | number {
  if (typeof options === "number") return options;
  return options === AS_GIVEN ? "as given" : `as given ${options}`;
}
