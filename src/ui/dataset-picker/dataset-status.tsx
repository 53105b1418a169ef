import type { VNode } from "preact";
import type { Findings } from "../../datasets/errors.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import { describeCatalogueSet, catalogueSet } from "../../datasets/sources/catalogue.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import { Alert } from "../components/alert.tsx";
import { lazyComponent } from "../components/lazy-component.tsx";
import { CancellableStatus } from "../components/cancellable-status.tsx";
import { ChoiceInput } from "../components/inputs.tsx";
import type { DatasetChoice } from "../state/dataset-choice.ts";
import { CheckUpView } from "./check-up-view.tsx";

const ColumnMapper = lazyComponent(async () => (await import("./column-mapper.tsx")).ColumnMapper);

/** The state of the chosen dataset: its progress, an error, the choices needed to read it, or its check-up. */
export function DatasetStatus({ choice }: { choice: DatasetChoice }): VNode | null {
  const state = choice.state.value;
  const wanted = choice.wanted.value ?? undefined;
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
            <button type="button" onClick={() => void choice.reread({})}>
              Try again
            </button>
          )}
        </>
      );
    case "ambiguous":
      return (
        <>
          <Alert message={state.problem} />
          <ConfigAndSplit choice={choice} findings={state.findings} reference={wanted} />
          <ColumnMapper findings={state.findings} choice={choice} />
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
          {choice.canReread && !set?.note && <ConfigAndSplit {...{ choice, findings, reference }} />}
          <CheckUpView checkUp={checkUp} mapping={reference.mapping} open={!set && choice.role === "questions"} />
          {choice.canReread && findings.preview && (
            <details key={reference.pin}>
              <summary>Change how it is read</summary>
              <ColumnMapper findings={{ ...findings, mapping: reference.mapping }} choice={choice} />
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
  reference: DatasetReference | undefined;
}

function ConfigAndSplit({ choice, findings, reference }: ConfigAndSplitProps): VNode | null {
  const inputs = [
    { key: "config", label: "Subject or config", names: findings.configs ?? [], value: reference?.config ?? "" },
    { key: "split", label: "Split", names: findings.splits ?? [], value: reference?.split ?? "" },
  ].filter(({ names, value }) => names.some((name) => name !== value) && (names.length > 1 || value !== ""));
  if (inputs.length === 0) return null;
  return (
    <div class="fields">
      {inputs.map(({ key, label, names, value }) => (
        <ChoiceInput
          key={key}
          label={label}
          value={value}
          choices={names.includes(value) ? names : [value, ...names]}
          // Another config has other splits, and either may have other columns.
          onChange={(name) => void choice.reread({ split: undefined, mapping: undefined, [key]: name })}
        />
      ))}
    </div>
  );
}
