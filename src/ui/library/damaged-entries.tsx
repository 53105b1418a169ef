import type { VNode } from "preact";
import { saveFile } from "../../io/save-file.ts";
import type { Damaged } from "../../worker/service/damage.ts";
import { Alert } from "../components/alert.tsx";
import { DeleteButton } from "../components/delete-button.tsx";
import { useAction } from "../hooks/use-action.ts";
import { announceChange } from "../state/library-changes.ts";
import { refreshLibrary, runNames, service } from "../state/library.ts";
import { activeRun } from "../state/run-actions.ts";
import { formatStartTime } from "./run-and-dataset-titles.ts";
import { useDamagedEntries } from "./use-damaged-entries.ts";

/** Shows nothing unless something is damaged. */
export function DamagedEntries(): VNode | null {
  const [problem, runAction] = useAction();
  const entries = useDamagedEntries();
  async function remove(entry: Damaged): Promise<void> {
    await service.damage.remove(entry);
    announceChange();
    await refreshLibrary(activeRun.value?.id);
  }
  async function save(entry: Damaged): Promise<void> {
    saveFile(await service.damage.salvage(entry), `winnow-damaged-${entry.kind}.json`);
  }

  if (entries.length === 0) return null;
  return (
    <section aria-label="Damaged">
      <h2>Damaged</h2>
      <Alert message="Winnow cannot read all that it stored of these. Export saves what is left, as it is, with any private addresses." />
      <ul class="entries plain-list">
        {entries.map((entry) => {
          const { title, detail } = describe(entry);
          return (
            <li key={JSON.stringify(entry)}>
              <div>
                {title}
                <p class="hint">{detail}</p>
              </div>
              <button class="small" onClick={() => runAction(save(entry))}>
                Export
              </button>
              <DeleteButton
                subject={`what is left of ${title}`}
                warning="That cannot be undone."
                onDelete={() => runAction(remove(entry))}
              />
            </li>
          );
        })}
      </ul>
      <Alert message={problem} />
    </section>
  );
}

function describe(entry: Damaged): { title: string; detail: string } {
  if (entry.kind === "model")
    return { title: entry.name, detail: "This model's record is damaged. Add the model again." };
  if (entry.kind === "dataset")
    return {
      title: entry.source,
      detail: "This question set is damaged. Opening it again from its source repairs it.",
    };
  const { id, part, subjects, startedAt } = entry;
  const run = startedAt ? `The run of ${formatStartTime({ startedAt })}` : "This run";
  return {
    title: runNames.value.get(id) ?? (subjects.join(" · ") || `Run ${id.slice(0, 8)}`),
    detail:
      part === "record"
        ? `${run} has a damaged record, so it cannot be opened.`
        : `${run} has damaged or missing questions or answers. If it is unfinished, resuming it repairs it.`,
  };
}
