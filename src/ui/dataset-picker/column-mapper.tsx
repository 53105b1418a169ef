import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Findings, TablePreview } from "../../datasets/errors.ts";
import { ANSWER_FORM_TITLES } from "../../datasets/shapes/answer-forms.ts";
import { COLUMN_ROLES, type ColumnRole, roleOf, withRole } from "../../datasets/shapes/column-roles.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import { ChoiceInput, NumberInput } from "../components/inputs.tsx";
import { ScrollingTable } from "../components/table-view.tsx";

const AUTOMATIC = { "": "Work it out" };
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
  onRead: (mapping: Mapping) => void;
}

/** The table's first rows, with a drop-down over each column to choose its role. */
export function ColumnMapper({ findings: { preview, mapping = {}, chunks }, onRead }: Props): VNode | null {
  const edited = useSignal(mapping);
  const edit = (changes: Mapping): void => void (edited.value = { ...edited.value, ...changes });
  if (!preview) return null;
  const { encoding, delimiter, sheet, header, answerAs } = edited.value;
  const needsChunks = chunks ?? mapping.chunks !== undefined;
  const hasColumns = preview.columns.length > 0 && !needsChunks;
  // The encoding, delimiter and sheet determine the columns, so the roles are dropped and detected again.
  const reopen = (changes: Mapping): void => onRead({ encoding, delimiter, sheet, ...changes });

  return (
    <div
      class="column-mapper"
      onKeyDown={(event) => {
        // Enter would otherwise submit the form and start the run with the previous mapping.
        if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
        event.preventDefault();
        onRead(edited.value);
      }}
    >
      {hasColumns && <Columns preview={preview} mapping={edited.value} onChange={(next) => (edited.value = next)} />}
      <div class="fields">
        {hasColumns && (
          <AutoChoiceInput
            label="The answer is"
            value={answerAs}
            titles={ANSWER_FORM_TITLES}
            onChange={(form) => edit({ answerAs: form })}
          />
        )}
        {needsChunks && (
          <NumberInput
            label="Chunks of code per question"
            value={edited.value.chunks ?? null}
            onChange={(count) => edit({ chunks: count ?? undefined })}
          />
        )}
        {preview.sheets.length > 1 && (
          <AutoChoiceInput
            label="Sheet"
            value={sheet}
            titles={selfTitled(preview.sheets)}
            onChange={(name) => reopen({ sheet: name })}
          />
        )}
        {mapping.header !== undefined && (
          <NumberInput
            label="Header row (0 for none)"
            value={header ?? null}
            onChange={(row) => (edited.value = { encoding, delimiter, sheet, header: row ?? undefined })}
          />
        )}
        {hasColumns && sheet === undefined && (
          <AutoChoiceInput
            label="Encoding"
            value={encoding}
            titles={selfTitled(ENCODINGS)}
            onChange={(name) => reopen({ encoding: name })}
          />
        )}
        {mapping.header !== undefined && sheet === undefined && (
          <AutoChoiceInput
            label="Between cells"
            value={delimiter}
            titles={DELIMITERS}
            onChange={(mark) => reopen({ delimiter: mark })}
          />
        )}
      </div>
      {(hasColumns || needsChunks) && (
        <button type="button" onClick={() => onRead(edited.value)}>
          Read it this way
        </button>
      )}
    </div>
  );
}

interface ColumnsProps {
  preview: TablePreview;
  mapping: Mapping;
  onChange: (mapping: Mapping) => void;
}

function Columns({ preview: { columns, rows }, mapping, onChange }: ColumnsProps): VNode {
  const classOf = (column: string | undefined): string | undefined =>
    roleOf(mapping, column ?? "") === "unused" ? "unused" : undefined;
  const head = columns.map((column) => (
    <th key={column} scope="col">
      <ChoiceInput
        label={column}
        value={roleOf(mapping, column)}
        choices={COLUMN_ROLES}
        onChange={(role) => onChange(withRole(mapping, column, role as ColumnRole, columns))}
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

interface AutoChoiceProps<Value extends string> {
  label: string;
  value: Value | undefined;
  titles: Record<Value, string>;
  onChange: (value: Value | undefined) => void;
}

function AutoChoiceInput<Value extends string>({ label, value, titles, onChange }: AutoChoiceProps<Value>): VNode {
  return (
    <ChoiceInput
      label={label}
      value={value ?? ""}
      choices={{ ...AUTOMATIC, ...titles }}
      onChange={(chosen) => onChange(chosen === "" ? undefined : (chosen as Value))}
    />
  );
}

function selfTitled(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, name]));
}
