// Copies to each row a passage that the file has only once: above a group of questions, or elsewhere under an id.
import { counted } from "../../../core/format-text.ts";
import { quoted } from "../../quote-for-messages.ts";
import { textOf } from "../cells/values.ts";
import { findPassageIds } from "../columns/find-passage-ids.ts";
import type { DataFrame, Row } from "../data-frame.ts";
import type { ColumnMapping } from "../mapping.ts";

/** Means that the following questions have no passage. */
const NO_PASSAGE = /^(-|–|none|n\/a)$/i;
/** Means the same passage as above, as a blank cell does. */
const DITTO = /^(["”〃]|ditto|\(?(same|(same as|see|as) above)\)?\.?)$/i;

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
  const found = findPassageIds(rows);
  if (found) await (await import("./passages-by-id.ts")).joinById(rows, found, otherTables);
}
