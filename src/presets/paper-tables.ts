// Picks the table layout for a run's preset, and adds notes to the captions.
import { DASH } from "../results/report/format-numbers.ts";
import type { Table } from "../results/report/table.ts";
import type { RunRecord } from "../results/run-record.ts";
import { contestSizeTables, positionBiasTables } from "./cost-tables.ts";
import * as eot from "./eot-tables.ts";
import { type GridResult, gridResults } from "./grid-results.ts";
import { PUBLISHED } from "./pivot.ts";
import { codeTables, documentTables, optionCountTables } from "./sede-tables.ts";
import { NOT_REACHED, SOME_UNANSWERED } from "./table-cells.ts";

const LAYOUTS = new Map<string | undefined, (results: readonly GridResult[], record: RunRecord) => Table[]>([
  ["position-bias", positionBiasTables],
  ["eot-table-1", eot.distractorTables],
  ["eot-table-2", eot.mainTables],
  ["eot-table-3", eot.reasoningTables],
  ["eot-figure-3", eot.exclusionTables],
  ["eot-figure-4", eot.thresholdTables],
  ["eot-table-5", eot.timeTables],
  ["sede-figure-1", (results) => optionCountTables("SEDE Figure 1", results)],
  ["sede-figure-2", (results) => optionCountTables("SEDE Figure 2", results)],
  ["sede-figure-3", (results) => optionCountTables("SEDE Figure 3", results)],
  ["sede-table-1", documentTables],
  ["sede-swe-mc", codeTables],
  ["sede-contest-size", contestSizeTables],
]);

/** Empty if the run has no preset, or its preset has no table layout. */
export function paperTables(record: RunRecord): Table[] {
  const layout = LAYOUTS.get(record.experiment.preset);
  if (!layout) return [];
  const results = gridResults(record);
  const tables = layout(results, record);
  const ofRun = runNotes(record, results);
  return tables.map((table) => ({ ...table, caption: [table.caption, ...signNotes(table), ...ofRun].join(" ") }));
}

/** Explains only the symbols that the table contains. */
function signNotes({ rows }: Table): string[] {
  const cells = rows.flatMap((row) => row.slice(1));
  const notes = [
    cells.includes(DASH) && "A dash means that no question fitted, or none could be marked.",
    cells.includes(NOT_REACHED) && `The run has not reached the cells with ${NOT_REACHED} in them.`,
    cells.some((cell) => cell.endsWith(SOME_UNANSWERED)) &&
      `With ${SOME_UNANSWERED}, some questions went unanswered, and count as wrong.`,
    rows.some(([name]) => name === PUBLISHED) &&
      "The paper's figures are for the row above them, and its model is taken to be unquantised.",
  ];
  return notes.filter((note) => note !== false);
}

function runNotes({ status, arms }: RunRecord, results: readonly GridResult[]): string[] {
  const notes = [
    results.some(({ arm, statedShots }) => arm.shots < Number(statedShots)) &&
      "Some prompts had fewer examples than stated, because the set has too few.",
    status !== "finished" && "The run is unfinished, so these figures are of the questions that it has counted.",
    arms.some(({ stop }) => stop) && "The run stopped early, so these figures are of different numbers of questions.",
  ];
  return notes.filter((note) => note !== false);
}
