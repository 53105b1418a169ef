import type { VNode } from "preact";
import { describeCatalogueSet, catalogueSet } from "../../datasets/sources/catalogue.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import type { Findings } from "../../datasets/errors.ts";
import { Alert } from "../components/alert.tsx";
import { ChoiceInput } from "../inputs.tsx";
import type { DataChoice } from "../state/data-choice.ts";
import { CheckUpView } from "./check-up-view.tsx";
import { Mapper } from "./column-mapper.tsx";
import { CancellableStatus } from "../components/cancellable-status.tsx";

/** The state of the chosen dataset: its progress, an error, the choices needed to read it, or its check-up. */
export function SetOutcome({ choice }: { choice: DataChoice }): VNode | null {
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
          <Parts choice={choice} findings={state.findings} config={wanted?.config} split={wanted?.split} />
          <Mapper findings={state.findings} onRead={(mapping) => choice.reread({ mapping })} />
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
          {choice.canReread && !set?.note && <Parts choice={choice} findings={findings} {...reference} />}
          <CheckUpView checkUp={checkUp} mapping={reference.mapping} open={!set && choice.role === "questions"} />
          {choice.canReread && findings.preview && (
            <details key={reference.pin}>
              <summary>Change how it is read</summary>
              <Mapper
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

interface PartsProps {
  choice: DataChoice;
  findings: Findings;
  config?: string;
  split?: string;
}

function Parts({ choice, findings: { configs = [], splits = [] }, config = "", split = "" }: PartsProps): VNode | null {
  const offered = (names: string[], current: string): string[] =>
    names.includes(current) ? names : [current, ...names];
  const isOpen = (names: string[], current: string): boolean =>
    names.some((name) => name !== current) && (names.length > 1 || current !== "");
  if (!isOpen(configs, config) && !isOpen(splits, split)) return null;
  return (
    <div class="fields">
      {isOpen(configs, config) && (
        <ChoiceInput
          label="Subject or config"
          value={config}
          choices={offered(configs, config)}
          onChange={(name) => choice.reread({ config: name, split: undefined, mapping: undefined })}
        />
      )}
      {isOpen(splits, split) && (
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
