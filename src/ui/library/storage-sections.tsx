// The Library's sections for stored models, stored datasets and storage use.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { counted, megabytes } from "../../core/format-text.ts";
import { catalogueSet } from "../../datasets/sources/catalogue.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { Alert } from "../components/alert.tsx";
import { useAction } from "../hooks/use-action.ts";
import { examples, questions } from "../state/dataset-choice.ts";
import { service, datasets, runs } from "../state/library.ts";
import { deleteDownload, downloads } from "../state/model-downloads.ts";
import { activeRun, isWaitingForSpace } from "../state/run-actions.ts";
import { datasetTitle } from "./run-and-dataset-titles.ts";

interface Entry {
  title: string;
  detail: string;
  remove: () => Promise<unknown>;
}

export function StoredModels(): VNode {
  const entries = downloads.value.map(({ name, bytes, total, storedBytes }) => ({
    title: name,
    detail: bytes < total ? `${megabytes(bytes)} of ${megabytes(total)} MB` : `${megabytes(storedBytes)} MB`,
    remove: () => deleteDownload(name),
  }));
  return <Entries title="Downloaded models" entries={entries} />;
}

export function StoredDatasets(): VNode {
  // Datasets that ship with Winnow are read again on every use, so they are not listed.
  const kept = datasets.value.filter(({ reference }) => !catalogueSet(reference.source)?.note);
  const entries = kept.map(({ reference, checkUp }) => ({
    title: datasetTitle(reference),
    detail: counted(checkUp.questions, "question"),
    remove: () => deleteDataset(reference),
  }));
  return <Entries title="Question sets" entries={entries} />;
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
  const clear = (): unknown =>
    confirm("Clear the cached answers? Runs are kept, but resuming or extending one will compute its answers again.") &&
    runAction(service.answers.clear().then(refresh));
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
          <button class="small" disabled={status.value.answers === 0 || isBusy()} onClick={clear}>
            Clear cached answers
          </button>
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

/** Nothing may be deleted during a run, unless the run is paused because storage is full. */
function isBusy(): boolean {
  return activeRun.value !== null && !isWaitingForSpace();
}

function Entries({ title, entries }: { title: string; entries: Entry[] }): VNode {
  const [problem, runAction] = useAction();
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {entries.length === 0 && <p class="hint">None yet.</p>}
      <ul class="entries plain-list">
        {entries.map((entry, index) => (
          <li key={index}>
            <div>
              {entry.title} <span class="hint">{entry.detail}</span>
            </div>
            <button
              class="small"
              aria-label={`Delete ${entry.title}`}
              disabled={isBusy()}
              onClick={() => runAction(entry.remove())}
            >
              Delete
            </button>
          </li>
        ))}
      </ul>
      <Alert message={problem} />
    </section>
  );
}

async function deleteDataset(reference: DatasetSummary["reference"]): Promise<void> {
  if (!(await service.datasets.remove(reference))) {
    throw new Error(
      `A stored run was made on ${reference.source}, and needs it to be resumed or extended. Delete that run first.`,
    );
  }
  for (const choice of [questions, examples]) if (choice.wanted.value?.pin === reference.pin) choice.clear();
  datasets.value = await service.datasets.list();
}
