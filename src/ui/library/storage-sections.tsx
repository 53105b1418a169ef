// The Library's sections for stored models, stored datasets and storage use.
import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { counted, megabytes } from "../../core/format-text.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import { catalogueSet } from "../../datasets/sources/catalogue.ts";
import { Alert } from "../components/alert.tsx";
import { examples, questions } from "../state/data-choice.ts";
import { deleteDownload, downloads } from "../state/downloads.ts";
import { service, datasets, runs } from "../state/library.ts";
import { active } from "../state/running.ts";
import { isWaitingForSpace } from "../state/trouble.ts";
import { useAttempt } from "../hooks/use-action.ts";
import { datasetTitle } from "./labels.ts";

interface Entry {
  title: string;
  about: string;
  remove: () => Promise<unknown>;
}

export function StoredModels(): VNode {
  const entries = downloads.value.map(({ name, bytes, total, storedBytes }) => ({
    title: name,
    about: bytes < total ? `${megabytes(bytes)} of ${megabytes(total)} MB` : `${megabytes(storedBytes)} MB`,
    remove: () => deleteDownload(name),
  }));
  return <Entries title="Downloaded models" entries={entries} />;
}

export function StoredDatasets(): VNode {
  // Datasets that ship with Winnow are read again on every use, so they are not listed.
  const kept = datasets.value.filter(({ reference }) => !catalogueSet(reference.source)?.note);
  const entries = kept.map(({ reference, checkUp }) => ({
    title: datasetTitle(reference),
    about: counted(checkUp.questions, "question"),
    remove: () => forget(reference),
  }));
  return <Entries title="Question sets" entries={entries} />;
}

export function StorageUsed(): VNode {
  const [problem, attempt] = useAttempt();
  const found = useSignal<{ answers: number; estimate?: StorageEstimate; persisted?: boolean } | null>(null);
  const { storage } = navigator as Partial<Navigator>;
  async function look(): Promise<void> {
    const [estimate, persisted] = await Promise.all([storage?.estimate(), storage?.persisted()]);
    found.value = { answers: await service.answers.count(), estimate, persisted };
  }
  async function persist(): Promise<void> {
    if (await storage?.persist()) return look();
    throw new Error("The browser said no. Chrome and Edge agree once this page is bookmarked or often used.");
  }
  useEffect(() => attempt(look()), [runs.value?.length, downloads.value, datasets.value]);

  const { usage, quota } = found.value?.estimate ?? {};
  const clear = (): unknown =>
    confirm("Clear the cached answers? Runs are kept, but resuming or extending one will compute its answers again.") &&
    attempt(service.answers.clear().then(look));
  return (
    <section aria-label="Storage">
      <h2>Storage</h2>
      {found.value && (
        <div class="controls">
          <span class="status">
            {usage !== undefined &&
              quota !== undefined &&
              `${megabytes(usage)} MB used, of the ${megabytes(quota)} MB that the browser allows. `}
            {counted(found.value.answers, "cached answer")}.
          </span>
          <button class="small" disabled={found.value.answers === 0 || isBusy()} onClick={clear}>
            Clear cached answers
          </button>
        </div>
      )}
      {found.value?.persisted && <p class="hint">The browser will keep all this until you delete it.</p>}
      {found.value?.persisted === false && (
        <div class="controls">
          <span class="status">The browser may delete all this when the disk is nearly full. Export what matters.</span>
          <button class="small" onClick={() => attempt(persist())}>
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
  return active.value !== null && !isWaitingForSpace();
}

function Entries({ title, entries }: { title: string; entries: Entry[] }): VNode {
  const [problem, attempt] = useAttempt();
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {entries.length === 0 && <p class="hint">None yet.</p>}
      <ul class="entries plain-list">
        {entries.map((entry, index) => (
          <li key={index}>
            <div>
              {entry.title} <span class="hint">{entry.about}</span>
            </div>
            <button
              class="small"
              aria-label={`Delete ${entry.title}`}
              disabled={isBusy()}
              onClick={() => attempt(entry.remove())}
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

async function forget(reference: DatasetSummary["reference"]): Promise<void> {
  if (!(await service.datasets.remove(reference))) {
    throw new Error(
      `A stored run was made on ${reference.source}, and needs it to be resumed or extended. Delete that run first.`,
    );
  }
  for (const choice of [questions, examples]) if (choice.reference?.pin === reference.pin) choice.clear();
  datasets.value = await service.datasets.list();
}
