// A run as CSV, with a row for each answer or a row for each arm.
import { AS_GIVEN, HEADING_AXES } from "../core/grid-axes.ts";
import { type Cost, isRight, type Item } from "../core/item.ts";
import { at, sum } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import type { Arm } from "../experiment/arms.ts";
import { type MethodResult, methodResults, readFitted } from "../results/method-result.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { type Column, toCsv } from "./csv.ts";

interface IndexedArm {
  index: number;
  arm: RunFile["arms"][number];
}

interface AnswerRow extends IndexedArm {
  item: Item;
  question: Question;
}

/** `row` and `comparison` are the method's, over all its repeats. */
type ArmRow = IndexedArm & Pick<MethodResult, "row" | "comparison">;

const AXIS_COLUMNS = HEADING_AXES.map((axis): Column<IndexedArm> => [
  axis,
  ({ arm }) => (axis === "options" ? optionsInWords(arm.options) : arm[axis]),
]);

const ARM_COLUMNS: Column<IndexedArm>[] = [
  ["arm", ({ index }) => index],
  ...AXIS_COLUMNS.slice(0, 2),
  ["method", ({ arm }) => arm.method],
  ["label", ({ arm }) => arm.label],
  ["reading", ({ arm }) => arm.reading],
  ...AXIS_COLUMNS.slice(2),
  ["repeat", ({ arm }) => arm.repeat],
];

export function questionsCsv({ arms, questions, experiment }: RunFile, decimalComma?: boolean): Blob {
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
    ["confidence", ({ item }) => item.confidence],
    ["outcome", ({ item }) => item.outcome],
    ["flags", ({ item }) => item.flags.join(" ")],
    ["error", ({ item }) => item.error],
    ...costColumns<AnswerRow>(({ item }) => item.cost, experiment.timed),
  ];
  const rows = arms.flatMap((arm, index) =>
    arm.items.map((item) => ({ index, arm, item, question: at(questions, item.question) })),
  );
  return toCsv(columns, rows, decimalComma);
}

export function armsCsv(run: RunFile, decimalComma?: boolean): Blob {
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
  ];
  const rows = methodResults(run)
    .flat()
    .flatMap((result) => result.arms.map((arm) => ({ ...result, arm, index: run.arms.indexOf(arm) })));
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
