import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Alert } from "./components/alert.tsx";
import { lazyComponent } from "./components/lazy-component.tsx";
import { NewRunForm } from "./new-run/new-run-form.tsx";
import { RecoveryBanner } from "./run/recovery-banner.tsx";
import { globalError } from "./state/library.ts";
import { query, routeToHash, type Route, route } from "./state/route.ts";
import { activeRun, paused, recoveryNotice } from "./state/run-actions.ts";

const FindingsView = lazyComponent(async () => (await import("./findings/findings-view.tsx")).FindingsView);
const RunView = lazyComponent(async () => (await import("./run/run-view.tsx")).RunView);
const SingleQuestionView = lazyComponent<object>(
  async () => (await import("./single-question/single-question-view.tsx")).SingleQuestionView,
);
const MethodEditorView = lazyComponent<object>(
  async () => (await import("./method-editor/method-editor-view.tsx")).MethodEditorView,
);
const LibraryView = lazyComponent<object>(async () => (await import("./library/library-view.tsx")).LibraryView);
const LinkView = lazyComponent(async () => (await import("./link/link-view.tsx")).LinkView);
const BenchmarkView = lazyComponent<object>(async () => (await import("./benchmark/benchmark-view.tsx")).BenchmarkView);
const RunComparisonView = lazyComponent(
  async () => (await import("./library/run-comparison-view.tsx")).RunComparisonView,
);

const TITLES = {
  findings: "Findings",
  new: "New run",
  try: "Try one question",
  write: "Write a method",
  library: "Runs",
  link: "Open a link",
  bench: "Benchmark",
  run: "Run",
  compare: "Two runs compared",
};

export function App(): VNode {
  const current = route.value;
  const { choose = "" } = query.value;
  const activeRunId = activeRun.value?.id;
  const main = useRef<HTMLElement>(null);
  const isFirstView = useRef(true);
  useEffect(() => {
    document.title = current.view === "findings" ? "Winnow" : `${TITLES[current.view]} · Winnow`;
    // The focused control went with the previous view, so move the focus to the top of the new view.
    if (!isFirstView.current) main.current?.focus({ preventScroll: true });
    isFirstView.current = false;
  }, [routeToHash(current)]);

  return (
    <>
      <header>
        <a class="brand" href={routeToHash({ view: "findings" })}>
          <img src="icon.svg" alt="" width="20" height="20" /> Winnow
        </a>
        <nav>
          {activeRunId && <Tab to={{ view: "run", id: activeRunId }} title={paused.value ? "Paused" : "Running"} />}
          {(["findings", "new", "try", "write", "library"] as const).map((view) => (
            <Tab key={view} to={{ view }} title={TITLES[view]} />
          ))}
          <Tab to={{ view: "link", hash: null }} title={TITLES.link} />
          <Tab to={{ view: "bench" }} title={TITLES.bench} />
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <Alert message={globalError.value} />
        {recoveryNotice.value && <RecoveryBanner notice={recoveryNotice.value} />}
        {current.view === "findings" && <FindingsView {...current} />}
        {current.view === "new" && ["model", "questions"].includes(choose) && (
          <p class="notice">The form has the finding's experiment. Now choose your {choose}.</p>
        )}
        {current.view === "new" && <NewRunForm />}
        {current.view === "try" && <SingleQuestionView />}
        {current.view === "write" && <MethodEditorView />}
        {current.view === "library" && <LibraryView />}
        {current.view === "bench" && <BenchmarkView />}
        {current.view === "link" && <LinkView key={current.hash} hash={current.hash} />}
        {current.view === "run" && <RunView key={current.id} id={current.id} />}
        {current.view === "compare" && <RunComparisonView key={current.ids.join()} ids={current.ids} />}
      </main>
    </>
  );
}

function Tab({ to, title }: { to: Route; title: string }): VNode {
  return (
    <a href={routeToHash(to)} aria-current={routeToHash(route.value) === routeToHash(to) ? "page" : undefined}>
      {title}
    </a>
  );
}
