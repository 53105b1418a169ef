import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { counted } from "../../core/format-text.ts";
import { CATALOGUE, catalogueSet } from "../../datasets/sources/catalogue.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import { FileButton } from "../components/file-button.tsx";
import type { DataChoice } from "../state/data-choice.ts";
import { datasets } from "../state/library.ts";
import { SetOutcome } from "./dataset-status.tsx";

interface Props {
  label: string;
  choice: DataChoice;
  /** What choosing nothing means, where that is a choice. */
  none?: string;
}

export function SetPicker({ label, choice, none }: Props): VNode {
  const typing = useSignal(false);
  const hovered = useSignal(false);
  return (
    <div
      class={hovered.value ? "set hovered" : "set"}
      role="group"
      aria-label={choice.role === "demos" ? "Examples" : "Scored questions"}
      onDragOver={(event) => {
        hovered.value = event.dataTransfer?.types.includes("Files") ?? false;
        if (hovered.value) event.preventDefault();
      }}
      onDragLeave={() => (hovered.value = false)}
      onDrop={(event) => {
        if (!hovered.value) return;
        event.preventDefault();
        hovered.value = false;
        choice.openFiles([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <div class="source">
        <SetList label={label} choice={choice} none={none} />
        <FileButton
          text="Open files…"
          label={`${label} a file`}
          picks="files"
          onFiles={(files) => choice.openFiles(files)}
        />
        <FileButton
          text="A folder…"
          label={`${label} a folder`}
          picks="folder"
          onFiles={(files) => choice.openFiles(files)}
        />
        <button type="button" aria-expanded={typing.value} onClick={() => (typing.value = !typing.value)}>
          From the web…
        </button>
      </div>
      {typing.value && <AddressField choice={choice} />}
      <SetOutcome choice={choice} />
    </div>
  );
}

function SetList({ label, choice, none }: Props): VNode {
  const keyOf = ({ source, pin }: DatasetSummary["reference"]): string => `${pin} ${source}`;
  const own = datasets.value.filter(({ reference }) => sourceKind(reference.source) !== "catalogue");
  const source = choice.request.value?.reference.source ?? "";
  const state = choice.state.value;
  const current = state.kind === "ready" && !catalogueSet(source) ? keyOf(state.summary.reference) : source;
  const isListed =
    catalogueSet(source) !== undefined || state.kind === "ready" || (source === "" && none !== undefined);

  function choose(key: string): void {
    const stored = own.find(({ reference }) => keyOf(reference) === key);
    if (stored) choice.useStored(stored);
    else if (catalogueSet(key)) choice.open({ source: key, pin: null });
    else choice.clear();
  }

  return (
    <label class="field">
      <span>{label}</span>
      <select value={current} onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {none !== undefined && <option value="">{none}</option>}
        {!isListed && <option value={source}>{source || "Choose a set, or drop a file here"}</option>}
        <optgroup label="Catalogue">
          {CATALOGUE.map(({ name, title }) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </optgroup>
        {own.length > 0 && (
          <optgroup label="Yours, in this browser">
            {own.map(({ reference, checkUp }) => (
              <option key={keyOf(reference)} value={keyOf(reference)}>
                {[reference.source, reference.config, reference.split].filter(Boolean).join(" · ")} (
                {counted(checkUp.questions, "question")})
              </option>
            ))}
          </optgroup>
        )}
      </select>
    </label>
  );
}

function AddressField({ choice }: Pick<Props, "choice">): VNode {
  const typed = useSignal("");
  return (
    <div class="source">
      <label class="field">
        <span>A file's address, a GitHub or Google Sheets page, or a Hugging Face dataset</span>
        <input
          type="text"
          placeholder="https://… or owner/name"
          spellcheck={false}
          onInput={({ currentTarget }) => (typed.value = currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter") return;
            event.preventDefault();
            choice.openTyped(typed.value);
          }}
        />
      </label>
      <button type="button" disabled={typed.value.trim() === ""} onClick={() => choice.openTyped(typed.value)}>
        Load
      </button>
    </div>
  );
}
