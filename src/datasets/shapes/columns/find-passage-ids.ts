// Finds a column whose cells refer to passages that are written elsewhere.
import { wordCount } from "../cells/values.ts";
import { type Column, DataFrame, isTextColumn, type Row } from "../data-frame.ts";
import { namedQuestion } from "./find-question.ts";
import { hasName, hasWord } from "./known-names.ts";

/** Ids are looked for in this many rows at the top. */
const SEARCHED_ROWS = 200;
const ID_WORD = /^(id|no|number|ref|key|index)$/;
/** The most words that an id or a title can have. */
const MAX_ID_WORDS = 6;

export interface PassageColumns {
  /** The table's top-level columns. */
  columns: Column[];
  /** Those of them that are named for passages. */
  ofPassages: Column[];
  ids: Column;
}

export function findPassageIds(rows: readonly Row[]): PassageColumns | undefined {
  const columns = new DataFrame(rows.slice(0, SEARCHED_ROWS)).without([]).filter(({ parent }) => !parent);
  const question = namedQuestion(columns);
  const ofPassages = columns.filter((column) => column !== question && isTextColumn(column) && isPassageColumn(column));
  const ids = ofPassages.find(isNamedAsId) ?? ofPassages.find(isShort);
  return ids && { columns, ofPassages, ids };
}

export function isShort({ texts }: Column): boolean {
  return texts.every((text) => wordCount(text) <= MAX_ID_WORDS);
}

export function isNamedAsId({ words }: Column): boolean {
  return words.length > 1 && ID_WORD.test(words.at(-1) ?? "");
}

/** Such as "passage", "Text", "scenarioId" or "doc_id". */
function isPassageColumn(column: Column): boolean {
  const words = isNamedAsId(column) ? column.words.slice(0, -1) : column.words;
  const isNamed = hasName(words, "passage") || hasWord(words, "passage");
  return isNamed || /^(text|doc|document|case|p|(p|text|reading)id)$/.test(words.join(""));
}
