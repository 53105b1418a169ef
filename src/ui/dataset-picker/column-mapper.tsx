import { type Signal, useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Findings, TablePreview } from "../../datasets/errors.ts";
import { ANSWER_FORM_TITLES } from "../../datasets/shapes/answer-forms.ts";
import { COLUMN_ROLES, type ColumnRole, roleOf, withRole } from "../../datasets/shapes/column-roles.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import {
  bind,
  type Binding,
  bindField,
  ChoiceInput,
  type Choices,
  NumberInput,
  toOptions,
} from "../components/inputs.tsx";
import { ScrollingTable } from "../components/table-view.tsx";
import type { DatasetChoice } from "../state/dataset-choice.ts";
import { MAPPING_LABELS } from "../state/draft-experiment.ts";
import { usePendingEdit } from "../state/pending-edits.ts";
import { ClassesInput } from "./classes-input.tsx";

const ENCODINGS = [
  "utf-8",
  "windows-1252",
  "windows-1250",
  "windows-1251",
  "gbk",
  "big5",
  "shift_jis",
  "euc-kr",
  "macintosh",
  "utf-16le",
];
const DELIMITERS = { ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar" };

interface Props {
  findings: Findings;
  choice: DatasetChoice;
}

/** The table's first rows, with a drop-down over each column to choose its role. */
export function ColumnMapper({ findings: { preview, mapping = {}, chunks }, choice }: Props): VNode | null {
  const edited = useSignal(mapping);
  const given = choice.wanted.value?.classes ?? [];
  const classes = useSignal(given);
  const hasClasses = edited.value.answerAs === "class";
  const onRead = (changed: Mapping): Promise<boolean> =>
    choice.reread({ mapping: changed, classes: hasClasses && classes.value.length > 0 ? classes.value : undefined });
  const json = JSON.stringify([edited.value, classes.value]);
  usePendingEdit(json === JSON.stringify([mapping, given]) ? null : json, {
    description: "reads the file as you have changed it",
    apply: () => onRead(edited.value),
    discard: () => ([edited.value, classes.value] = [mapping, given]),
  });
  if (!preview) return null;
  const { encoding, delimiter, sheet, header } = edited.value;
  const needsChunks = chunks ?? mapping.chunks !== undefined;
  const hasColumns = preview.columns.length > 0 && !needsChunks;
  // The encoding, delimiter and sheet determine the columns, so the roles are dropped and detected again.
  const bindLayout = (key: "encoding" | "delimiter" | "sheet"): Binding<string | undefined> => ({
    value: edited.value[key],
    onChange: (value) => void onRead({ encoding, delimiter, sheet, [key]: value }),
  });

  return (
    <div
      class="column-mapper"
      onKeyDown={(event) => {
        // Enter would otherwise submit the form and start the run.
        if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
        event.preventDefault();
        void onRead(edited.value);
      }}
    >
      {hasColumns && <Columns preview={preview} edited={edited} />}
      <div class="fields">
        {hasColumns && (
          <AutoChoiceInput label="The answer is" choices={ANSWER_FORM_TITLES} {...bindField(edited, "answerAs")} />
        )}
        {needsChunks && (
          <NumberInput
            label={MAPPING_LABELS.chunks}
            value={edited.value.chunks ?? null}
            onChange={(count) => (edited.value = { ...edited.value, chunks: count ?? undefined })}
          />
        )}
        {preview.sheets.length > 1 && (
          <AutoChoiceInput label="Sheet" choices={preview.sheets} {...bindLayout("sheet")} />
        )}
        {mapping.header !== undefined && (
          <NumberInput
            label={MAPPING_LABELS.header}
            value={header ?? null}
            onChange={(row) => (edited.value = { encoding, delimiter, sheet, header: row ?? undefined })}
          />
        )}
        {hasColumns && sheet === undefined && (
          <AutoChoiceInput label="Encoding" choices={ENCODINGS} {...bindLayout("encoding")} />
        )}
        {mapping.header !== undefined && sheet === undefined && (
          <AutoChoiceInput label="Between cells" choices={DELIMITERS} {...bindLayout("delimiter")} />
        )}
      </div>
      {hasColumns && hasClasses && <ClassesInput {...bind(classes)} />}
      {(hasColumns || needsChunks) && (
        <button type="button" onClick={() => void onRead(edited.value)}>
          Read it this way
        </button>
      )}
    </div>
  );
}

function Columns({ preview, edited }: { preview: TablePreview; edited: Signal<Mapping> }): VNode {
  const { columns, rows } = preview;
  const mapping = edited.value;
  const classOf = (column: string | undefined): string | undefined =>
    roleOf(mapping, column ?? "") === "unused" ? "unused" : undefined;
  const head = columns.map((column) => (
    <th key={column} scope="col">
      <ChoiceInput
        label={column}
        value={roleOf(mapping, column)}
        choices={COLUMN_ROLES}
        onChange={(role) => (edited.value = withRole(mapping, column, role as ColumnRole, columns))}
      />
    </th>
  ));
  return (
    <ScrollingTable label="The first rows" head={head}>
      {rows.map((cells, row) => (
        <tr key={row}>
          {cells.map((cell, column) => (
            <td key={column} title={cell} class={classOf(columns[column])}>
              {cell}
            </td>
          ))}
        </tr>
      ))}
    </ScrollingTable>
  );
}

type AutoChoiceProps<Value> = Binding<Value | undefined> & { label: string; choices: Choices };

/** A drop-down whose first choice, which has the value undefined, lets Winnow detect the setting. */
function AutoChoiceInput<Value extends string>(props: AutoChoiceProps<Value>): VNode {
  const { label, value = "", choices, onChange } = props;
  return (
    <ChoiceInput label={label} value={value} onChange={(chosen) => onChange((chosen as Value) || undefined)}>
      <option value="">Work it out</option>
      {toOptions(choices)}
    </ChoiceInput>
  );
}
