import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import { Alert } from "../components/alert.tsx";
import { NoteList } from "../components/note-list.tsx";
import { TableView } from "../components/table-view.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { service, runs } from "../state/library.ts";
import { routeToHash } from "../state/route.ts";
import { formatStartTime, runTitle } from "./run-and-dataset-titles.ts";

export function RunComparisonView({ ids }: { ids: [string, string] }): VNode {
  const { value: comparison, problem } = useAsync(() => service.runFiles.compare(ids), ids);

  return (
    <>
      <h1>Two runs, on the questions that they have in common</h1>
      <ol type="A">
        {ids.map((id) => {
          const run = runs.value?.find((stored) => stored.id === id);
          return (
            <li key={id}>
              {run && <a href={routeToHash({ view: "run", id })}>{`${runTitle(run)}, ${formatStartTime(run)}`}</a>}
            </li>
          );
        })}
      </ol>
      <p>
        <button onClick={() => (location.hash = routeToHash({ view: "compare", ids: [ids[1], ids[0]] }))}>
          Swap A and B
        </button>
      </p>
      <Alert message={problem} />
      {comparison && (
        <>
          <p class="lead">{leftToRight(comparison.findings.join(" "))}</p>
          {comparison.tables.map((table, index) => (
            <TableView key={index} table={table} />
          ))}
          <h2>What differed</h2>
          {comparison.differences.length === 0 && <p class="hint">Nothing in their settings or environment.</p>}
          <NoteList notes={comparison.differences} />
        </>
      )}
    </>
  );
}
