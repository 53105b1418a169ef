import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { CATALOGUE, catalogueSet } from "../../datasets/sources/catalogue.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import { bind, ChoiceInput, ExpandButton, OptionGroup, TextInput } from "../components/inputs.tsx";
import { useAction } from "../hooks/use-action.ts";
import { useTypedSource } from "../hooks/use-typed-source.ts";
import { datasetTitleAmong } from "../library/run-and-dataset-titles.ts";
import type { DatasetChoice } from "../state/dataset-choice.ts";
import { datasets } from "../state/library.ts";
import { DatasetStatus } from "./dataset-status.tsx";

interface Props {
  label: string;
  choice: DatasetChoice;
  /** The title of the "no dataset" option. Without it, a dataset is required. */
  none?: string;
}

export function DatasetPicker({ label, choice, none }: Props): VNode {
  const showsAddressField = useSignal(false);
  const isDragOver = useSignal(false);
  const openFiles = (files: File[]): void => choice.openFiles(files);
  return (
    <div
      class={isDragOver.value ? "dataset-picker drag-over" : "dataset-picker"}
      role="group"
      aria-label={choice.role === "demos" ? "Examples" : "Scored questions"}
      onDragOver={(event) => {
        isDragOver.value = event.dataTransfer?.types.includes("Files") ?? false;
        if (isDragOver.value) event.preventDefault();
      }}
      onDragLeave={() => (isDragOver.value = false)}
      onDrop={(event) => {
        if (!isDragOver.value) return;
        event.preventDefault();
        isDragOver.value = false;
        openFiles([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <div class="field-row">
        <DatasetSelect label={label} choice={choice} none={none} />
        <FileButton text="Open files…" label={`${label} a file`} picks="files" onFiles={openFiles} />
        <FileButton text="A folder…" label={`${label} a folder`} picks="folder" onFiles={openFiles} />
        <ExpandButton {...bind(showsAddressField)}>From the web…</ExpandButton>
      </div>
      {showsAddressField.value && <AddressField choice={choice} />}
      <DatasetStatus choice={choice} />
    </div>
  );
}

function DatasetSelect({ label, choice, none }: Props): VNode {
  const keyOf = ({ source, pin }: DatasetSummary["reference"]): string => `${pin} ${source}`;
  const own = datasets.value.filter(({ reference }) => sourceKind(reference.source) !== "catalogue");
  const source = choice.wanted.value?.source ?? "";
  const state = choice.state.value;
  const current = state.kind === "ready" && !catalogueSet(source) ? keyOf(state.summary.reference) : source;
  const isListed = source === "" || catalogueSet(source) || own.some(({ reference }) => keyOf(reference) === current);

  function choose(key: string): void {
    const stored = own.find(({ reference }) => keyOf(reference) === key);
    if (stored || catalogueSet(key)) void choice.open(stored?.reference ?? { source: key, pin: null });
    else choice.clear();
  }

  const ownTitles = own.map((summary) => [keyOf(summary.reference), datasetTitleAmong(summary, own)] as const);
  return (
    <ChoiceInput label={label} value={current} onChange={choose}>
      {none !== undefined && <option value="">{none}</option>}
      {!isListed && <option value={current}>{source}</option>}
      <OptionGroup label="Catalogue" choices={new Map(CATALOGUE.map(({ name, title }) => [name, title]))} />
      <OptionGroup label="Yours, in this browser" choices={new Map(ownTitles)} />
    </ChoiceInput>
  );
}

function AddressField({ choice }: Pick<Props, "choice">): VNode {
  const [problem, runAction] = useAction();
  const address = useTypedSource("", JSON.stringify(choice.wanted.value), (text) => choice.openTyped(text));
  const load = (): void => runAction(address.load);
  return (
    <>
      <div class="field-row">
        <TextInput
          label="A file's address, a GitHub or Google Sheets page, or a Hugging Face dataset"
          empty="https://… or owner/name"
          spellcheck={false}
          {...bind(address.typed)}
          onEnter={load}
        />
        <button type="button" disabled={address.typed.value.trim() === ""} onClick={load}>
          Load
        </button>
      </div>
      <Alert message={problem} />
    </>
  );
}
