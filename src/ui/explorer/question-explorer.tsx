import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../core/format-text.ts";
import { at } from "../../core/lists.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { SUSPECTS_ONLY } from "../../results/suspect-questions.ts";
import { Alert } from "../components/alert.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { service } from "../state/library.ts";
import { query } from "../state/route.ts";
import { ColumnSplit } from "./column-split.tsx";
import { Pagination } from "./pagination.tsx";
import { QuestionFilters } from "./question-filters.tsx";
import { QuestionList } from "./question-list.tsx";
import { parseExplorerState } from "./url-state.ts";
import "./explorer.css";

export function QuestionExplorer({ record }: { record: RunRecord }): VNode {
  const state = parseExplorerState(query.value, record.arms, record.experiment.baseline);
  const { filter, search, page } = state;
  const { value, problem, stale } = useAsync(async () => {
    const columns = { run: record.id, arms: state.arms };
    return { columns, ...(await service.explorer.page(columns, { filter, search, page })) };
  }, [record.id, state.arms, filter, search, page, record.progress.cohorts]);

  const section = useRef<HTMLElement>(null);
  const heading = useRef<HTMLHeadingElement>(null);
  const hasLoaded = value !== null;
  // Scroll to the open question: the browser cannot, since the list loads after the page.
  useLayoutEffect(
    () => section.current?.querySelector(".question-row[aria-expanded=true]")?.scrollIntoView(),
    [hasLoaded],
  );

  const count = value?.counts[filter] ?? 0;
  const isFiltered = filter !== "all" || search.trim() !== "";
  const emptyMessage = isFiltered
    ? "No question matches."
    : "Questions appear here in batches, once every method has answered them.";
  return (
    <section ref={section} class="explorer" aria-labelledby="explorer-title" aria-busy={stale}>
      <h2 ref={heading} id="explorer-title" tabIndex={-1}>
        Questions
      </h2>
      <ColumnSplit record={record} />
      <QuestionFilters record={record} state={state} counts={value?.counts} />
      <Alert message={problem} />
      <div class="explorer-summary hint">
        <span aria-live="polite">
          {!value ? !problem && "Reading the answers…" : count > 0 ? counted(count, "question") : emptyMessage}
        </span>
        {count > 0 && <span>✓ right · ✗ wrong · – unanswered · † flagged</span>}
      </div>
      {filter === "suspect" && (
        <p class="hint">
          The methods and models are against the key, or two options read the same. The strongest signs come first.{" "}
          {SUSPECTS_ONLY}
        </p>
      )}
      {count > 0 && record.experiment.repeats > 1 && (
        <p class="hint">
          A fraction says in how many repeats a method was right. As in the table, a question is fixed if the method was
          right more often than the baseline, and broken if less often.
        </p>
      )}
      {value && value.rows.length > 0 && (
        <QuestionList
          columns={value.columns}
          arms={value.columns.arms.map((arm) => at(record.arms, arm))}
          rows={value.rows}
          open={state.open}
        />
      )}
      {value && value.pages > 1 && (
        <Pagination page={value.page} pages={value.pages} onChange={() => heading.current?.focus()} />
      )}
    </section>
  );
}
