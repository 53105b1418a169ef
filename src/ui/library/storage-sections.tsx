// The Runs tab's sections for stored models, stored datasets and storage use.
import { useSignal } from "@preact/signals";
import type { RenderableProps, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { counted, megabytes } from "../../core/format-text.ts";
import { at } from "../../core/lists.ts";
import { leftToRight } from "../../core/text-direction.ts";
import { catalogueSet } from "../../datasets/sources/catalogue.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { Alert } from "../components/alert.tsx";
import { DeleteButton } from "../components/delete-button.tsx";
import { useAction } from "../hooks/use-action.ts";
import { examples, questions } from "../state/dataset-choice.ts";
import { announceChange } from "../state/library-changes.ts";
import { service, datasets, runs } from "../state/library.ts";
import { downloads } from "../state/model-downloads.ts";
import { canDelete } from "../state/run-actions.ts";
import { DeleteModelButton } from "./delete-model-button.tsx";
import { datasetDeletionWarning } from "./deletion-warnings.ts";
import { datasetTitle, datasetTitleAmong } from "./run-and-dataset-titles.ts";

export function StoredModels(): VNode {
  const [problem, runAction] = useAction();
  return (
    <Entries title="Downloaded models" isEmpty={downloads.value.length === 0} problem={problem}>
      {downloads.value.map(({ name, bytes, total, storedBytes }) => (
        <li key={name}>
          <div>
            {name}{" "}
            <span class="hint">
              {bytes < total ? `${megabytes(bytes)} of ${megabytes(total)}` : megabytes(storedBytes)} MB
            </span>
          </div>
          <DeleteModelButton name={name} label={`Delete ${name}`} runAction={runAction} />
        </li>
      ))}
    </Entries>
  );
}

export function StoredDatasets(): VNode {
  const [problem, runAction] = useAction();
  // Datasets that ship with Winnow are read again on every use, so they are not listed.
  const kept = datasets.value.filter(({ reference }) => !catalogueSet(reference.source)?.note);
  return (
    <Entries title="Question sets" isEmpty={kept.length === 0} problem={problem}>
      {kept.map(({ reference }, index) => (
        <li key={`${reference.source} ${reference.pin}`}>
          <div>{leftToRight(datasetTitleAmong(at(kept, index), kept))}</div>
          <DeleteButton
            subject={`the question set ${datasetTitle(reference)}`}
            warning={datasetDeletionWarning(reference)}
            label={`Delete ${datasetTitle(reference)}`}
            disabled={!canDelete()}
            onDelete={() => runAction(deleteDataset(reference))}
          />
        </li>
      ))}
    </Entries>
  );
}

export function StorageUsed(): VNode {
  const [problem, runAction] = useAction();
  const status = useSignal<{ answers: number; estimate?: StorageEstimate; persisted?: boolean } | null>(null);
  const { storage } = navigator as Partial<Navigator>;
  async function refresh(): Promise<void> {
    const [estimate, persisted] = await Promise.all([storage?.estimate(), storage?.persisted()]);
    status.value = { answers: await service.answers.count(), estimate, persisted };
  }
  async function persist(): Promise<void> {
    if (await storage?.persist()) return refresh();
    throw new Error("The browser said no. Chrome and Edge agree once this page is bookmarked or often used.");
  }
  useEffect(() => runAction(refresh()), [runs.value?.length, downloads.value, datasets.value]);

  const { usage, quota } = status.value?.estimate ?? {};
  return (
    <section aria-label="Storage">
      <h2>Storage</h2>
      {status.value && (
        <div class="controls">
          <span class="status">
            {usage !== undefined &&
              quota !== undefined &&
              `${megabytes(usage)} MB used, of the ${megabytes(quota)} MB that the browser allows. `}
            {counted(status.value.answers, "cached answer")}.
          </span>
          <DeleteButton
            subject="the cached answers"
            warning="Runs are kept, but resuming one, or extending one that used a server, will compute its answers again."
            disabled={status.value.answers === 0 || !canDelete()}
            onDelete={() => runAction(service.answers.clear().then(refresh))}
          >
            Clear cached answers
          </DeleteButton>
        </div>
      )}
      {status.value?.persisted && <p class="hint">The browser will keep all this until you delete it.</p>}
      {status.value?.persisted === false && (
        <div class="controls">
          <span class="status">The browser may delete all this when the disk is nearly full. Export what matters.</span>
          <button class="small" onClick={() => runAction(persist())}>
            Ask it not to
          </button>
        </div>
      )}
      <Alert message={problem} />
    </section>
  );
}

type EntriesProps = RenderableProps<{ title: string; isEmpty: boolean; problem: string | null }>;

function Entries({ title, isEmpty, problem, children }: EntriesProps): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {isEmpty && <p class="hint">None yet.</p>}
      <ul class="entries plain-list">{children}</ul>
      <Alert message={problem} />
    </section>
  );
}

async function deleteDataset(reference: DatasetSummary["reference"]): Promise<void> {
  await service.datasets.remove(reference, { evenIfUsed: true });
  for (const choice of [questions, examples]) if (choice.wanted.value?.pin === reference.pin) choice.clear();
  datasets.value = await service.datasets.list();
  announceChange();
}
