import { megabytes } from "../../core/format-text.ts";
import { findF32Variant } from "../../engines/catalogue/gpu-requirements.ts";
import { type ModelEntry, shipsWithWinnow } from "../../engines/catalogue/model-entry.ts";
import { Alert } from "../components/alert.tsx";
import { Chips } from "../components/chip-list.tsx";
import { TextInput, ChoiceInput, OptionGroup } from "../inputs.tsx";
import { onDemand } from "../components/lazy-component.tsx";
import { deleteDownload, download, downloading, isWhole } from "../state/downloads.ts";
import { SettingInput } from "./setting-input.tsx";
import { chooseModel, chosenModel, draft, obstacleTo, unopenedModel } from "../state/draft.ts";
import { gpu, models } from "../state/library.ts";
import { active } from "../state/running.ts";
import { served, servedEntry, servedSpec } from "../state/served.ts";
import { useAttempt } from "../hooks/use-action.ts";
import { useSignal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { CancellableStatus } from "../components/cancellable-status.tsx";

const OwnWeights = onDemand(async () => (await import("./custom-model-form.tsx")).OwnWeights);
const ServerForm = onDemand(async () => (await import("../model-server/server-form.tsx")).ServerForm);

const FAMILIES: [ModelEntry["family"], string][] = [
  ["custom", "Your own"],
  ["Llama", "Llama"],
  ["Phi", "Phi"],
  ["built-in", "Built in"],
  ["other", "WebLLM's other models"],
];

export function ModelPicker({ children, servers = true }: { children?: ComponentChildren; servers?: boolean }): VNode {
  const search = useSignal("");
  const addingOwn = useSignal(false);
  const addingServer = useSignal(false);
  const chosen = chosenModel.value;
  const unopened = unopenedModel.value;
  const showsOwn = addingOwn.value || unopened !== undefined;
  const obstacle = chosen && obstacleTo(unopened ?? chosen);
  const onServer = servedSpec(chosen?.name);
  const twin = chosen?.f16 && gpu.value?.f16 === false ? findF32Variant(chosen, models.value) : undefined;
  const found = matching(search.value);
  const listed = models.value.filter((model) => found.includes(model) || model === chosen);

  function find(text: string): void {
    search.value = text;
    const matches = matching(text);
    const best = matches.find((model) => obstacleTo(model) === null) ?? matches[0];
    if (best && chosen && !matches.includes(chosen)) chooseModel(best.name);
  }

  return (
    <fieldset>
      <legend>Model</legend>
      <div class="field-row">
        <ChoiceInput label="Model" value={chosen?.name} onChange={chooseModel}>
          {unopened && unopened.name === chosen?.name && <option value={unopened.name}>{unopened.name}</option>}
          {FAMILIES.map(([family, title]) => (
            <OptionGroup
              key={family}
              label={title}
              choices={titlesByName(listed.filter((model) => model.family === family))}
            />
          ))}
          <OptionGroup label="On a server" choices={served.value.map(({ name }) => name)} />
        </ChoiceInput>
        <TextInput
          label={search.value ? `Search (${found.length} found)` : "Search"}
          onEnter={() => undefined}
          empty="llama 3b"
          value=""
          onChange={find}
        />
        <SettingInput name="context" />
      </div>
      <div class="field-row">
        <button type="button" aria-expanded={showsOwn} onClick={() => (addingOwn.value = !showsOwn)}>
          Your own weights…
        </button>
        {servers && (
          <button
            type="button"
            aria-expanded={addingServer.value}
            onClick={() => (addingServer.value = !addingServer.value)}
          >
            A server…
          </button>
        )}
      </div>
      {showsOwn && <OwnWeights key={unopened?.name} wanted={unopened?.name} />}
      {addingServer.value && <ServerForm chosen={onServer} onDone={() => (addingServer.value = false)} />}
      <p class="hint">
        {chosen?.note ?? "The size is the GPU memory that it needs; a browser cannot tell how much there is."}
        {gpu.value?.software && !onServer && " This browser has only a software GPU, so real models are very slow."}
      </p>
      <Alert message={obstacle} />
      {twin && (
        <button type="button" onClick={() => chooseModel(twin.name)}>
          Use {twin.title}
        </button>
      )}
      {chosen && !obstacle && !shipsWithWinnow(chosen) && <DownloadState key={chosen.name} model={chosen} />}
      {children}
    </fieldset>
  );
}

export function MoreModels(): VNode {
  const all = [chosenModel.value?.name ?? "", ...draft.models.value.slice(1)];
  const others = [...models.value, ...served.value.flatMap(({ name }) => servedEntry(name) ?? [])].filter(
    (model) => !all.includes(model.name) && obstacleTo(model) === null,
  );
  return (
    <Chips
      label="Add a model"
      names={all.slice(1)}
      choices={titlesByName(others)}
      onAdd={(name) => (draft.models.value = [...all, name])}
      onRemove={(index) => (draft.models.value = all.toSpliced(index + 1, 1))}
    />
  );
}

function DownloadState({ model: { name, family, quantization } }: { model: ModelEntry }): VNode {
  const [problem, attempt] = useAttempt();
  const underWay = downloading.value;
  const here = isWhole(name);
  const whenHere = family === "custom" || quantization ? "This browser has a copy of it." : "It is downloaded.";
  const untilHere = quantization
    ? "It is downloaded and quantised when the run starts. Only the result is kept."
    : "It is downloaded from Hugging Face when the run starts, and kept.";
  return (
    <>
      {underWay ? (
        <CancellableStatus onCancel={underWay.cancel}>
          <span>
            Downloading {underWay.name}
            {underWay.total > 0 && `: ${megabytes(underWay.bytes)} of ${megabytes(underWay.total)} MB`}
          </span>
          <progress
            aria-label="Download"
            max={1}
            value={underWay.total > 0 ? underWay.bytes / underWay.total : undefined}
          />
        </CancellableStatus>
      ) : (
        <div class="controls compact">
          <span class="hint">{here ? whenHere : untilHere}</span>
          <button
            type="button"
            class="small"
            disabled={active.value !== null}
            onClick={() => attempt(here ? deleteDownload(name) : download(name))}
          >
            {here ? "Delete it" : "Download now"}
          </button>
        </div>
      )}
      <Alert message={problem} />
    </>
  );
}

function matching(search: string): ModelEntry[] {
  const words = search.toLowerCase().split(/\s+/);
  return FAMILIES.flatMap(([family]) =>
    models.value.filter(
      (model) =>
        model.family === family && words.every((word) => `${model.name} ${model.title}`.toLowerCase().includes(word)),
    ),
  );
}

function titlesByName(list: readonly ModelEntry[]): Map<string, string> {
  return new Map(list.map((model) => [model.name, describe(model)]));
}

function describe(model: ModelEntry): string {
  const memory = model.memoryMB !== null && `${(model.memoryMB / 1000).toFixed(1)} GB`;
  return [
    model.title,
    memory,
    model.family !== "custom" && isWhole(model.name) && "downloaded",
    obstacleTo(model) !== null && "not on this GPU",
  ]
    .filter(Boolean)
    .join(" · ");
}
