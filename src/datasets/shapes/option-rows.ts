// Tables with one row for each option, as databases and quiz sites export them.
import { at } from "../../core/lists.ts";
import type { Value } from "../files/table.ts";
import { namedQuestion } from "./find-stem.ts";
import { type Column, Frame, holdsText } from "./frame.ts";
import type { Mapping } from "./mapping.ts";
import { hasWord, keyOf, namedAs } from "./names.ts";
import type { Row } from "./rows.ts";
import { isOfOptions, seriesAmong } from "./series.ts";
import { flagOf, mostly, textOf } from "./values.ts";

const OPTIONS = "options";
/** The layout is detected from this many leading rows. */
const SEARCHED = 200;

export const GATHERED = `It has a row for each option. Those of one question were gathered as "${OPTIONS}".`;

/** Merges each question's rows into one, with a list of options. Null for a table of any other layout. */
export function gatherOptions(rows: readonly Row[], given: Mapping): Row[] | null {
  if (given.options && given.options[0] !== OPTIONS) return null;
  const top = rows.slice(0, SEARCHED);
  const columns = new Frame(top).without([]).filter(({ parent }) => !parent);
  if (namedAs("options", columns).length > 0 || seriesAmong(columns).some(isOfOptions)) return null;

  const question = columns.find(({ name }) => name === given.question) ?? namedQuestion(columns);
  const others = columns.filter((column) => column !== question && holdsText(column));
  const flag = namedAs("optionFlag", others).find(({ values }) => values.every((value) => flagOf(value) !== null));
  const option = namedAs("optionText", others).find(
    (column) => column !== flag && !column.texts.every((text) => /^[a-j]$/i.test(text)),
  );
  if (!question || !flag || !option) return null;

  const ids = others.filter(({ name }) => /^(question|q|item)(id|no|number)$/.test(keyOf(name)));
  const keys = [question, ...ids, ...others.filter(({ words }) => hasWord(words, "passage"))];
  if (!mostly(runsOf(top, keys), ({ length }) => length > 1)) return null;

  const runs = runsOf(rows, keys);
  // A column that varies within a question, such as a letter, describes an option.
  const ofOption = others.filter(({ of }) =>
    runs.some((run) => new Set(run.map((row) => textOf(of(row))).filter(Boolean)).size > 1),
  );
  return runs.map((run) => {
    const { place, fields: first } = at(run, 0);
    const fields = new Map(first);
    for (const { name } of [option, flag, ...ofOption]) fields.delete(name);
    const optionOf = (row: Row): Value =>
      new Map([
        ["text", option.of(row) ?? null],
        ["correct", flag.of(row) ?? null],
      ]);
    fields.set(OPTIONS, run.map(optionOf));
    const faulty = run.find(({ fault }) => fault !== undefined);
    return { place: faulty?.place ?? place, fields, fault: faulty?.fault };
  });
}

/** Groups consecutive rows in which each column of `keys` is unchanged or blank. */
function runsOf(rows: readonly Row[], keys: readonly Column[]): Row[][] {
  const runs: Row[][] = [];
  for (const row of rows) {
    const run = runs.at(-1);
    if (run && keys.every(({ of }) => ["", textOf(of(at(run, 0)))].includes(textOf(of(row))))) run.push(row);
    else runs.push([row]);
  }
  return runs;
}
