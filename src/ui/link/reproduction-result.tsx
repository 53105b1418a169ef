import type { VNode } from "preact";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { NoteList } from "../components/note-list.tsx";
import { TableView } from "../components/table-view.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { service } from "../state/library.ts";
import "./link.css";

/** Compares a run that was started from a link with the link's results. Renders nothing for other runs. */
export function ReproductionResult({ record }: { record: RunRecord }): VNode | null {
  if (record.environment.reproduces === undefined) return null;
  if (record.status !== "running") return <Comparison id={record.id} done={record.progress.done} />;
  return <p class="notice">This run is from a link, and is compared with it when it ends.</p>;
}

function Comparison({ id, done }: { id: string; done: number }): VNode {
  const { value, problem } = useAsync(() => service.links.reproduction(id), [id, done]);
  if (!value) return <Alert message={problem} />;
  const { kind, findings, differences, tables, hash } = value;
  return (
    <section class="notice" aria-label="Against the link">
      <p role="status">
        <strong>{kind}:</strong> {findings.join(" ")}
      </p>
      <NoteList label="What differed" notes={differences} />
      {tables.length > 0 && (
        <details>
          <summary>By method and question</summary>
          {tables.map((table) => (
            <TableView key={table.title} table={table} />
          ))}
        </details>
      )}
      <a class="hint" href={hash}>
        The sender's claim
      </a>
    </section>
  );
}
