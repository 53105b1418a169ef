// Gives each row the passage that its id refers to.
import { AmbiguousDataError } from "../../errors.ts";
import { quoted } from "../../quote-for-messages.ts";
import { mostly, textOf, type Value } from "../cells/values.ts";
import { filterByName, hasWord } from "../columns/known-names.ts";
import { isNamedAsId, isShort, type PassageColumns } from "../columns/find-passage-ids.ts";
import { type Column, DataFrame, isTextColumn, meanWords, type Row } from "../data-frame.ts";

/** A column with such a name must refer to passages, so it is an error if none are found. */
const PASSAGE_ID = /(passage|reading|stimulus|story)(id|no|number|ref|key)$/;

export async function joinById(
  rows: readonly Row[],
  { columns, ofPassages, ids }: PassageColumns,
  otherTables: () => Promise<Row[][]>,
): Promise<void> {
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
