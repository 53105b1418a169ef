// Copies to each row a passage that the file has only once: above a group of questions, or elsewhere under an id.
import { counted } from "../../../core/format-text.ts";
import { AmbiguousDataError } from "../../errors.ts";
import { quoted } from "../../quote-for-messages.ts";
import { mostly, textOf, type Value, wordCount } from "../cells/values.ts";
import { namedQuestion } from "../columns/find-question.ts";
import { filterByName, hasName, hasWord } from "../columns/known-names.ts";
import { type Column, DataFrame, isTextColumn, meanWords, type Row } from "../data-frame.ts";
import type { ColumnMapping } from "../mapping.ts";

/** Ids are looked for in this many rows at the top. */
const SEARCHED_ROWS = 200;
/** Means that the following questions have no passage. */
const NO_PASSAGE = /^(-|–|none|n\/a)$/i;
/** Means the same passage as above, as a blank cell does. */
const DITTO = /^(["”〃]|ditto|\(?(same|(same as|see|as) above)\)?\.?)$/i;
const ID_WORD = /^(id|no|number|ref|key|index)$/;
/** A column with such a name must refer to passages, so it is an error if none are found. */
const PASSAGE_ID = /(passage|reading|stimulus|story)(id|no|number|ref|key)$/;
/** The most words that an id or a title can have. */
const MAX_ID_WORDS = 6;

/** Fills blank passages from the row above, if each passage heads a group. Returns the notes to show. */
export function fillPassagesDown(frame: DataFrame, mapping: ColumnMapping, isSheet: boolean): string[] {
  const question = frame.column(mapping.question, "The mapping");
  const rows = frame.validRows;
  return mapping.passage.flatMap((name) => {
    const texts = rows.map(({ fields }) => textOf(fields.get(name)).replace(DITTO, ""));
    const following = texts.slice(0, -1).flatMap((text, index) => (text ? [[text, texts[index + 1]]] : []));
    const headGroups = following.filter(([, next]) => next === "").length;
    // JSON records seldom inherit from the record above, so there every passage must be followed by a blank.
    const isEnough = headGroups > 0 && headGroups >= following.length * (isSheet ? 0.5 : 1);
    if (!texts[0] || !isEnough || following.some(([text = "", next]) => text === next && !NO_PASSAGE.test(text)))
      return [];

    let [passage, filled] = ["", 0];
    for (const [index, row] of rows.entries()) {
      const own = texts[index] ?? "";
      if (own !== "") passage = NO_PASSAGE.test(own) ? "" : own;
      const asks = question.textAt(row) !== "";
      if (asks && own === "" && passage !== "") filled++;
      // A passage may have a row to itself.
      row.fields.set(name, asks ? passage : "");
    }
    return `${counted(filled, "question")} took the ${quoted(name)} of the row above. Where there is none, write "none".`;
  });
}

/** If a column holds passage ids, sets each row's `passage` from the row's own fields or from another table. */
export async function joinPassages(rows: readonly Row[], otherTables: () => Promise<Row[][]>): Promise<void> {
  const columns = new DataFrame(rows.slice(0, SEARCHED_ROWS)).without([]).filter(({ parent }) => !parent);
  const question = namedQuestion(columns);
  const ofPassages = columns.filter((column) => column !== question && isTextColumn(column) && isPassageColumn(column));
  const isShort = ({ texts }: Column): boolean => texts.every((text) => wordCount(text) <= MAX_ID_WORDS);
  const ids = ofPassages.find(isNamedAsId) ?? ofPassages.find(isShort);
  if (!ids) return;
  const written = filterByName("passage", ofPassages).find((column) => !isShort(column));
  if (written) {
    if (isNamedAsId(ids) && hasWord(ids.words, "passage")) fillPassagesById(rows, ids, written);
    return;
  }

  // A JSON record inherits the fields of enclosing objects, which may include a map of passages.
  const [passageMap] = filterByName("passage", columns).filter((column) => !isTextColumn(column));
  const own = passageMap?.values[0];
  if (passageMap && !passageMap.values.every((value) => value === own)) return;
  const found =
    own instanceof Map && ids.texts.some((id) => own.has(id))
      ? new Map([...own].map(([id, text]) => [id, longestText(text)]))
      : (await otherTables()).map((table) => passagesById(table, ids)).find(Boolean);
  if (!found) {
    const hasOwnText = ofPassages.some((column) => !isNamedAsId(column) && meanWords(column) > 2);
    const mustRefer = passageMap ? hasWord(ids.words, "passage") : PASSAGE_ID.test(ids.words.join(""));
    if (hasOwnText || !mustRefer) return;
    throw new AmbiguousDataError(
      `its column ${quoted(ids.name)} refers to passages, but no table in the file lists them by those ids.`,
      "Write each passage beside its question, or give --passage-column none.",
      { mapping: { passage: [] } },
    );
  }
  for (const row of rows) {
    const id = ids.textAt(row);
    if (passageMap) row.fields.delete(passageMap.name);
    row.fields.delete(ids.name);
    row.fields.set("passage", found.get(id) ?? "");
    if (id !== "" && !found.get(id)) row.fault ??= "its passage is not in the file";
  }
}

function isNamedAsId({ words }: Column): boolean {
  return words.length > 1 && ID_WORD.test(words.at(-1) ?? "");
}

/** Such as "passage", "Text", "scenarioId" or "doc_id". */
function isPassageColumn(column: Column): boolean {
  const words = isNamedAsId(column) ? column.words.slice(0, -1) : column.words;
  const isNamed = hasName(words, "passage") || hasWord(words, "passage");
  return isNamed || /^(text|doc|document|case|p|(p|text|reading)id)$/.test(words.join(""));
}

/** For files that write each passage in only one of the rows that share its id. */
function fillPassagesById(rows: readonly Row[], ids: Column, passage: Column): void {
  const lacksPassage = (row: Row): boolean => passage.textAt(row) === "";
  const byId = new Map(rows.filter((row) => !lacksPassage(row)).map((row) => [ids.textAt(row), passage.get(row)]));
  byId.delete("");
  for (const row of rows.filter(lacksPassage)) row.fields.set(passage.name, byId.get(ids.textAt(row)) ?? null);
}

/** A passage's own record may have a title beside its text. */
function longestText(value: Value): string {
  const texts = value instanceof Map ? [...value.values()].map(textOf) : [textOf(value)];
  return texts.sort((a, b) => b.length - a.length)[0] ?? "";
}

/** Passages by id, if the table has a column of those ids. The column with the longest texts holds the passages. */
function passagesById(rows: Row[], ids: Column): Map<string, string> | undefined {
  const columns = new DataFrame(rows).without([]);
  const key = columns.find(({ textAt }) => {
    const listed = new Set(rows.map(textAt));
    return listed.size === rows.length && mostly(ids.texts, (id) => listed.has(id));
  });
  const [text] = columns.filter((column) => column !== key).sort((a, b) => meanWords(b) - meanWords(a));
  if (!key || !text || meanWords(text) <= meanWords(key)) return undefined;
  return new Map(rows.map((row) => [key.textAt(row), text.textAt(row)]));
}
