import type { VNode } from "preact";
import { describeCatalogueSet, catalogueSet } from "../../datasets/sources/catalogue.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import type { Findings } from "../../datasets/errors.ts";
import { Alert } from "../components/alert.tsx";
import { ChoiceInput } from "../components/inputs.tsx";
import type { DatasetChoice } from "../state/dataset-choice.ts";
import { CheckUpView } from "./check-up-view.tsx";
import { ColumnMapper } from "./column-mapper.tsx";
import { CancellableStatus } from "../components/cancellable-status.tsx";

/** The state of the chosen dataset: its progress, an error, the choices needed to read it, or its check-up. */
export function DatasetStatus({ choice }: { choice: DatasetChoice }): VNode | null {
  const state = choice.state.value;
  const wanted = choice.request.value?.reference;
  switch (state.kind) {
    case "none":
      return null;
    case "loading":
      return (
        <CancellableStatus onCancel={() => choice.clear()}>
          <span role="status">{state.text}</span>
          <progress aria-label="Loading" max={1} value={state.fraction ?? undefined} />
        </CancellableStatus>
      );
    case "failed":
      return (
        <>
          <Alert message={state.problem} />
          {wanted && sourceKind(wanted.source) !== "file" && (
            <button type="button" onClick={() => choice.reread({})}>
              Try again
            </button>
          )}
        </>
      );
    case "unsettled":
      return (
        <>
          <Alert message={state.problem} />
          <ConfigAndSplit choice={choice} findings={state.findings} config={wanted?.config} split={wanted?.split} />
          <ColumnMapper findings={state.findings} onRead={(mapping) => choice.reread({ mapping })} />
        </>
      );
    case "ready": {
      const { reference, findings, checkUp } = state.summary;
      const set = catalogueSet(reference.source);
      return (
        <>
          {set && (
            <p class="hint">
              {set.note ?? describeCatalogueSet(set)}{" "}
              {set.note &&
                "Or drop a CSV, JSON, Parquet or xlsx file here: it stays in this browser, unless a server runs the model."}
            </p>
          )}
          {choice.canReread && !set?.note && <ConfigAndSplit choice={choice} findings={findings} {...reference} />}
          <CheckUpView checkUp={checkUp} mapping={reference.mapping} open={!set && choice.role === "questions"} />
          {choice.canReread && findings.preview && (
            <details key={reference.pin}>
              <summary>Change how it is read</summary>
              <ColumnMapper
                findings={{ ...findings, mapping: reference.mapping }}
                onRead={(mapping) => choice.reread({ mapping })}
              />
            </details>
          )}
        </>
      );
    }
  }
}

interface ConfigAndSplitProps {
  choice: DatasetChoice;
  findings: Findings;
  config?: string;
  split?: string;
}

function ConfigAndSplit({
  choice,
  findings: { configs = [], splits = [] },
  config = "",
  split = "",
}: ConfigAndSplitProps): VNode | null {
  const offered = (names: string[], current: string): string[] =>
    names.includes(current) ? names : [current, ...names];
  const hasAlternatives = (names: string[], current: string): boolean =>
    names.some((name) => name !== current) && (names.length > 1 || current !== "");
  if (!hasAlternatives(configs, config) && !hasAlternatives(splits, split)) return null;
  return (
    <div class="fields">
      {hasAlternatives(configs, config) && (
        <ChoiceInput
          label="Subject or config"
          value={config}
          choices={offered(configs, config)}
          onChange={(name) => choice.reread({ config: name, split: undefined, mapping: undefined })}
        />
      )}
      {hasAlternatives(splits, split) && (
        <ChoiceInput
          label="Split"
          value={split}
          choices={offered(splits, split)}
          onChange={(name) => choice.reread({ split: name, mapping: undefined })}
        />
      )}
    </div>
  );
}
