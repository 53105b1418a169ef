import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { megabytes } from "../../core/format-text.ts";
import { QUANTIZATIONS, splitQuantization, withQuantization } from "../../engines/quantization.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import { ChoiceInput, TextInput } from "../inputs.tsx";
import { openFolder, opening, openWeights } from "../state/own-weights.ts";
import { useAttempt } from "../hooks/use-action.ts";
import { CancellableStatus } from "../components/cancellable-status.tsx";

const QUANTIZATION_TITLES = {
  "": "If needed",
  q4f32_1: "4-bit, for any GPU (q4f32_1)",
  q4f16_1: "4-bit, with 16-bit shaders (q4f16_1)",
};

/** `wanted` is a model that the draft names but this browser does not have. It prefills the fields. */
export function OwnWeights({ wanted = "" }: { wanted?: string }): VNode {
  const typed = useSignal(wanted.startsWith("./") ? "" : splitQuantization(wanted).checkpoint);
  const quantization = useSignal(splitQuantization(wanted).quantization);
  const [problem, attempt] = useAttempt();
  const name = typed.value.trim();
  const load = (): unknown =>
    name !== "" && attempt(openWeights(quantization.value ? withQuantization(name, quantization.value) : name));
  const underWay = opening.value;
  return (
    <div class="custom-model-form" role="group" aria-label="Your own weights">
      <div class="field-row">
        <TextInput
          label="A model on Hugging Face, or an address"
          empty="owner/name or https://…"
          spellcheck={false}
          value={typed.value}
          onChange={(text) => (typed.value = text)}
          onEnter={load}
        />
        <ChoiceInput
          label="Quantisation"
          choices={QUANTIZATION_TITLES}
          value={quantization.value ?? ""}
          onChange={(chosen) => (quantization.value = QUANTIZATIONS.find((known) => known === chosen))}
        />
        <button type="button" disabled={name === ""} onClick={load}>
          Load the model
        </button>
        <FileButton
          text="Choose a folder…"
          picks="folder"
          onFiles={(files) => attempt(openFolder(files, quantization.value))}
        />
      </div>
      {underWay ? (
        <CancellableStatus onCancel={underWay.cancel}>
          <span role="status">
            {underWay.total ? "Quantising" : "Reading"} {underWay.name}
            {underWay.bytes > 0
              ? `: ${megabytes(underWay.bytes)}${underWay.total ? ` of ${megabytes(underWay.total)}` : ""} MB`
              : "…"}
          </span>
          {underWay.total && <progress aria-label="Quantising" max={underWay.total} value={underWay.bytes} />}
        </CancellableStatus>
      ) : (
        <p class="hint">
          A fine-tune of a listed Llama, Phi-3, Qwen2 or Mistral as safetensors, or of WebLLM's other models in MLC's
          format. A folder is copied into this browser and sent nowhere. Choose it again when its weights change, or to
          resume quantising it.
        </p>
      )}
      <Alert message={problem} />
    </div>
  );
}
