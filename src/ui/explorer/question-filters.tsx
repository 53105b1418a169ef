import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { at, times } from "../../core/lists.ts";
import { withModelLabels } from "../../results/model-labels.ts";
import type { QuestionPage } from "../../results/question-index.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { ChoiceInput } from "../components/inputs.tsx";
import { setQuery } from "../state/route.ts";
import { filterTitle, groupTitles, type ExplorerState } from "./url-state.ts";

/** The search is debounced, because browsers limit how often the URL may be replaced. */
const TYPING_MS = 150;

interface FiltersProps {
  record: RunRecord;
  state: ExplorerState;
  counts: QuestionPage["counts"] | undefined;
}

export function QuestionFilters({ record, state, counts }: FiltersProps): VNode {
  const { arms, experiment } = withModelLabels(record);
  const groups = groupTitles(arms);
  const labels = state.arms.map((arm) => at(arms, arm).label);
  const filters = state.filters.map((filter) => {
    const count = counts?.[filter]?.toLocaleString("en-US");
    return [filter, filterTitle(filter, labels) + (count ? ` (${count})` : "")] as const;
  });
  return (
    <div class="explorer-filters">
      {Object.keys(groups).length > 1 && (
        <ChoiceInput
          label="Results of"
          value={String(state.group + 1)}
          choices={groups}
          onChange={(group) => setFilters({ group })}
        />
      )}
      {experiment.repeats > 1 && (
        <ChoiceInput
          label="Answers of repeat"
          value={String(state.repeat + 1)}
          choices={times(experiment.repeats, (repeat) => String(repeat + 1))}
          onChange={(repeat) => setQuery({ repeat })}
        />
      )}
      <ChoiceInput
        label="Show"
        value={state.filter}
        choices={Object.fromEntries(filters)}
        onChange={(filter) => setFilters({ filter: filter === "all" ? null : filter })}
      />
      <Search search={state.search} />
    </div>
  );
}

function Search({ search }: { search: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const typing = useRef<ReturnType<typeof setTimeout>>(undefined);
  // The input is uncontrolled, because a live run re-renders between a keystroke and the debounced update of the URL.
  useEffect(() => {
    if (input.current && typing.current === undefined) input.current.value = search;
  }, [search]);
  useEffect(() => () => clearTimeout(typing.current), []);

  function onInput(): void {
    clearTimeout(typing.current);
    typing.current = setTimeout(() => {
      typing.current = undefined;
      setFilters({ search: input.current?.value || null });
    }, TYPING_MS);
  }
  return (
    <label class="field">
      <span>Search</span>
      <input ref={input} type="search" placeholder="Question, option, column or id" onInput={onInput} />
    </label>
  );
}

function setFilters(changes: Record<string, string | null>): void {
  setQuery({ ...changes, page: null, question: null });
}
