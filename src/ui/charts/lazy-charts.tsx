import { signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { Alert } from "../components/alert.tsx";
import { service } from "../state/library.ts";

const loaded = signal<typeof import("./chart-tabs.tsx") | "failed" | null>(null);

/** A run's charts. Their code, with Observable Plot, is fetched when a run first has figures. */
export function LazyCharts({ record }: { record: RunRecord }): VNode | null {
  const hasFigures = record.rows.some(({ items }) => items > 0);
  useEffect(() => {
    if (!hasFigures) return;
    import("./chart-tabs.tsx").then(
      (module) => (loaded.value = module),
      () => (loaded.value = "failed"),
    );
  }, [hasFigures]);

  // A run opened from a file can hold anything. An error in its charts must not break the rest of the page.
  const [error] = useErrorBoundary() as unknown[];

  const module = loaded.value;
  if (error) return <Alert message={`The charts could not be drawn: ${messageOf(error)}`} />;
  if (!hasFigures || module === null) return null;
  if (module === "failed")
    return (
      <Alert message="The charts could not be fetched. Check the connection, and reload when no run is under way." />
    );
  // The curves are read from every answer, which is too much to do after each cohort.
  const loadCurves = record.status === "running" ? undefined : service.predictions.curves;
  return <module.ChartTabs record={record} loadCurves={loadCurves} />;
}
