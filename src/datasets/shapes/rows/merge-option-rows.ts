// Tables with one row for each option, as databases and quiz sites export them.
import { at } from "../../../core/lists.ts";
import { mostly, parseFlag, type Value } from "../cells/values.ts";
import { namedQuestion } from "../columns/find-question.ts";
import { filterByName, hasWord, normaliseName } from "../columns/known-names.ts";
import { findSeries, isOptionSeries } from "../columns/numbered-series.ts";
import { type Column, DataFrame, isTextColumn, type Row } from "../data-frame.ts";
import type { Mapping } from "../mapping.ts";

const OPTIONS = "options";
/** The layout is detected from this many leading rows. */
const SEARCHED_ROWS = 200;

export const MERGED_NOTE = `It has a row for each option. Those of one question were gathered as "${OPTIONS}".`;

/** Merges each question's rows into one, with a list of options. Null for a table of any other layout. */
export function mergeOptionRows(rows: readonly Row[], given: Mapping): Row[] | null {
  if (given.options && given.options[0] !== OPTIONS) return null;
  const top = rows.slice(0, SEARCHED_ROWS);
  const columns = new DataFrame(top).without([]).filter(({ parent }) => !parent);
  if (filterByName("options", columns).length > 0 || findSeries(columns).some(isOptionSeries)) return null;

  const question = columns.find(({ name }) => name === given.question) ?? namedQuestion(columns);
  const others = columns.filter((column) => column !== question && isTextColumn(column));
  const flag = filterByName("optionFlag", others).find(({ values }) =>
    values.every((value) => parseFlag(value) !== null),
  );
  const option = filterByName("optionText", others).find(
    (column) => column !== flag && !column.texts.every((text) => /^[a-j]$/i.test(text)),
  );
  if (!question || !flag || !option) return null;

  const ids = others.filter(({ name }) => /^(question|q|item)(id|no|number)$/.test(normaliseName(name)));
  const keys = [question, ...ids, ...others.filter(({ words }) => hasWord(words, "passage"))];
  if (!mostly(groupConsecutive(top, keys), ({ length }) => length > 1)) return null;

  const runs = groupConsecutive(rows, keys);
  // A column that varies within a question, such as a letter, describes an option.
  const ofOption = others.filter(({ textAt }) => runs.some((run) => new Set(run.map(textAt).filter(Boolean)).size > 1));
  const optionOf = (row: Row): Value =>
    new Map(Object.entries({ text: option.get(row) ?? null, correct: flag.get(row) ?? null }));
  return runs.map((run) => {
    const { place, fields: first } = at(run, 0);
    const fields = new Map(first);
    for (const { name } of [option, flag, ...ofOption]) fields.delete(name);
    fields.set(OPTIONS, run.map(optionOf));
    const faulty = run.find(({ fault }) => fault !== undefined);
    return { place: faulty?.place ?? place, fields, fault: faulty?.fault };
  });
}

/** Groups consecutive rows in which each column of `keys` is unchanged or blank. */
function groupConsecutive(rows: readonly Row[], keys: readonly Column[]): Row[][] {
  const runs: Row[][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run && keys.every(({ textAt }) => ["", textAt(at(run, 0))].includes(textAt(row)))) run.push(row);
    else runs.push([row]);
  }
  return runs;
}
