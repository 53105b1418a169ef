import type { VNode } from "preact";
import { useId, useMemo } from "preact/hooks";
import { withModelLabels } from "../../results/model-labels.ts";
import { withPublicModelNames } from "../../results/private-addresses.ts";
import type { Curves } from "../../results/report/confidence-table.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { query, setQuery } from "../state/route.ts";
import "./charts.css";
import { Alert } from "../components/alert.tsx";
import { ChoiceInput } from "../components/inputs.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { CONFIDENCE_CHART } from "./definitions/confidence.ts";
import { FigureView } from "./figure-view.tsx";
import { type ChartSelection, selectChart } from "./select-chart.ts";

/** Prefixes the selectors' keys in the URL, so that they do not clash with the explorer's. */
const PREFIX = "chart-";

interface Props {
  record: RunRecord;
  /** Adds the chart of confidence, and is called once that is chosen. */
  loadCurves?: (run: string) => Promise<Curves>;
}

export function ChartTabs({ record, loadCurves }: Props): VNode | null {
  const id = useId();
  const needsCurves = query.value.chart === CONFIDENCE_CHART;
  const { value: curves, problem } = useAsync(
    async () => (needsCurves ? loadCurves?.(record.id) : null),
    [record.id, needsCurves],
  );
  const wanted = Object.entries(query.value)
    .filter(([key]) => key === "chart" || key.startsWith(PREFIX))
    .map(([key, value]) => [key.replace(PREFIX, ""), value] as const);
  // The record changes several times a second, but its figures change only when a cohort or the run ends.
  const view = useMemo(
    () =>
      selectChart(
        withPublicModelNames(withModelLabels(record)),
        Object.fromEntries(wanted),
        loadCurves && (curves ?? {}),
      ),
    [record.id, record.progress.cohorts, record.status, JSON.stringify(wanted), curves],
  );
  if (!view) return null;

  return (
    <section class="charts" aria-label="Charts">
      <TabStrip view={view} id={id} />
      {problem && <Alert message={problem} />}
      <div role="tabpanel" id={id} aria-labelledby={`${id}-${view.chosen}`}>
        <FigureView figure={view.figure} name={view.fileName}>
          {view.selectors.map(({ key, choices, ...input }) => (
            <ChoiceInput
              key={key}
              {...input}
              choices={new Map(choices)}
              onChange={(value) => setQuery({ [PREFIX + key]: value })}
            />
          ))}
        </FigureView>
      </div>
    </section>
  );
}

function TabStrip({ view: { tabs, chosen }, id }: { view: ChartSelection; id: string }): VNode {
  function move(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const now = tabs.findIndex((tab) => tab.id === chosen);
    const to = { ArrowLeft: now - 1, ArrowRight: (now + 1) % tabs.length, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : tabs.at(to);
    if (!next) return;
    event.preventDefault();
    setQuery({ chart: next.id });
    document.getElementById(`${id}-${next.id}`)?.focus();
  }

  return (
    <div role="tablist" aria-label="Chart" onKeyDown={move}>
      {tabs.map((tab) => (
        <button
          key={tab.id}
          type="button"
          role="tab"
          id={`${id}-${tab.id}`}
          aria-selected={tab.id === chosen}
          aria-controls={id}
          tabIndex={tab.id === chosen ? 0 : -1}
          onClick={() => setQuery({ chart: tab.id })}
        >
          {tab.tab}
        </button>
      ))}
    </div>
  );
}
