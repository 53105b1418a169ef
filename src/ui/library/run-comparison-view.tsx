import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { RunComparison } from "../../results/compare/compare-runs.ts";
import { Alert } from "../components/alert.tsx";
import { service, runs } from "../state/library.ts";
import { addressOf } from "../state/route.ts";
import { TableView } from "../components/table-view.tsx";
import { useAttempt } from "../hooks/use-action.ts";
import { timeOf, titleOf } from "./past-runs.tsx";

export function Comparison({ ids }: { ids: [string, string] }): VNode {
  const [problem, attempt] = useAttempt();
  const result = useSignal<RunComparison | null>(null);
  useEffect(() => attempt(service.runFiles.compare(ids).then((found) => (result.value = found))), []);

  return (
    <>
      <h1>Two runs, on the questions that they have in common</h1>
      <ol type="A">
        {ids.map((id) => {
          const run = runs.value?.find((stored) => stored.id === id);
          return (
            <li key={id}>{run && <a href={addressOf({ view: "run", id })}>{`${titleOf(run)}, ${timeOf(run)}`}</a>}</li>
          );
        })}
      </ol>
      <Alert message={problem} />
      {result.value && (
        <>
          <p class="lead">{result.value.findings.join(" ")}</p>
          {result.value.tables.map((table, index) => (
            <TableView key={index} table={table} />
          ))}
          <h2>What differed</h2>
          {result.value.differences.length === 0 && <p class="hint">Nothing in their settings or environment.</p>}
          <ul class="notes">
            {result.value.differences.map((difference) => (
              <li key={difference}>{difference}</li>
            ))}
          </ul>
        </>
      )}
    </>
  );
}
