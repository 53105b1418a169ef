// What `winnow run` prints of a run's results, and the checks of the flags that ask for it.
import { InputError } from "../../core/errors.ts";
import { counted } from "../../core/format-text.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import { methodsOf } from "../../experiment/arms.ts";
import { marginOf } from "../../experiment/settings.ts";
import { paperTables } from "../../presets/paper-tables.ts";
import { listVerdicts, toVerdictSide } from "../../results/list-verdicts.ts";
import { methodResults } from "../../results/method-result.ts";
import { withModelLabels } from "../../results/model-labels.ts";
import { findColumn } from "../../results/report/column-tables.ts";
import { confidenceTables } from "../../results/report/confidence-table.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { SUSPECTS_ONLY } from "../../results/suspect-questions.ts";
import type { HeadlessPage } from "../browser/headless.ts";
import type { VerdictFlags } from "../flags/verdict-flags.ts";
import type { ResolvedInputs } from "../inputs/resolve-inputs.ts";
import { formatResults, formatTable } from "./format-results.ts";
import { printTables, printVerdicts } from "./print-verdicts.ts";

const NAMED_SUSPECTS = 5;

export interface ResultFlags extends VerdictFlags {
  details?: boolean;
  by?: string;
}

/** Refuses now what would otherwise show only after the run. */
export function checkResultFlags({ experiment, sets }: ResolvedInputs, { failIf, by }: ResultFlags): void {
  if (failIf && experiment.models.length < 2 && methodsOf(experiment).length < 2) {
    throw new InputError(
      "--fail-if needs something to compare: a second model (--model A,B) or method (--methods A,B). " +
        'To judge one run against another, use "winnow compare".',
    );
  }
  if (failIf && experiment.until === "decided" && experiment.models.length > 1 && methodsOf(experiment).length > 1) {
    throw new InputError(
      "With --until decided, only the first method goes on until the models have a verdict, and --fail-if judges every " +
        "method. Give one method (--methods standard), or --until end.",
    );
  }
  if (by === undefined) return;
  const read = experiment.datasets.map(({ source, pin }) => {
    // The page reads the catalogue's sets, which have at most a subject, and the sets that only the profile has.
    const isKnown = sourceKind(source) === "catalogue" && by.trim().toLowerCase() !== "subject";
    return isKnown ? [] : sets.find(({ summary }) => summary.reference.pin === pin)?.questions;
  });
  if (read.every((questions) => questions !== undefined)) findColumn(by, read.flat(), experiment);
}

/** Gives each model the name that it was typed with, where the run's own names hide which folder is which. */
export function withTypedNames<Run extends RunRecord>(record: Run, { typedNames }: ResolvedInputs): Run {
  const models = record.experiment.models.map((spec, index) => ({ ...spec, label: spec.label ?? typedNames[index] }));
  return { ...record, experiment: { ...record.experiment, models } };
}

export function printResults(record: RunRecord, flags: ResultFlags): void {
  for (const { name, label } of record.experiment.models)
    if (label !== undefined) console.error(`Note: ${label} is ${name} in the notes and the run file.`);
  printTables([formatResults(record, flags), ...paperTables(record).map(formatTable)].join("\n\n"), flags);
  if (record.rows.every(({ accuracy, unanswered }) => accuracy === null && unanswered === 0))
    console.error('Note: no question has a key. "winnow predict FILE" writes each row\'s answer beside it.');
}

/** The parts that need every answer, which the browser holds. */
export async function printReview(headless: HeadlessPage, record: RunRecord, flags: ResultFlags): Promise<void> {
  const labels = record.experiment.models.map(({ label }) => label);
  const { suspects, tables } = await headless.review(record.id, flags.by, labels);
  const hasOneGroup = record.arms.every(({ group }) => group === 0);
  const kept = hasOneGroup || flags.details ? confidenceTables(record, await headless.curves(record.id)) : [];
  for (const table of [...kept, ...tables]) printTables(`\n${formatTable(table)}`, flags);
  if (suspects.length === 0) return;
  const more = suspects.length > NAMED_SUSPECTS ? " and others" : "";
  console.error(
    `Note: ${counted(suspects.length, "question")} to check, for a doubtful key or options that read the same: ` +
      `id ${suspects.slice(0, NAMED_SUSPECTS).join(", ")}${more}. ${SUSPECTS_ONLY} ` +
      '"winnow export FILE --format suspects-csv" lists them from a run file.',
  );
}

export function printRunVerdicts(record: RunRecord, flags: ResultFlags): void {
  const results = methodResults(withModelLabels(record))
    .flat()
    .map(({ arm, row }) => ({ ...toVerdictSide(arm, row.accuracy), interval: row.interval, questions: row.questions }));
  const { status, experiment } = record;
  printVerdicts({ status, margin: marginOf(experiment), results, verdicts: listVerdicts(record) }, flags);
}
