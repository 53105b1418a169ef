import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Alert } from "./components/alert.tsx";
import { NewRun } from "./new-run/new-run-form.tsx";
import { onDemand } from "./components/lazy-component.tsx";
import { TroubleView } from "./run/recovery-banner.tsx";
import { problem } from "./state/library.ts";
import { addressOf, type Route, route } from "./state/route.ts";
import { active } from "./state/running.ts";
import { trouble } from "./state/trouble.ts";

const RunView = onDemand(async () => (await import("./run/run-view.tsx")).RunView);
const TryQuestion = onDemand<object>(
  async () => (await import("./single-question/single-question-view.tsx")).TryQuestion,
);
const LibraryView = onDemand<object>(async () => (await import("./library/library-view.tsx")).LibraryView);
const LinkView = onDemand(async () => (await import("./link/link-view.tsx")).LinkView);
const BenchView = onDemand<object>(async () => (await import("./benchmark/benchmark-view.tsx")).BenchView);
const Comparison = onDemand(async () => (await import("./library/run-comparison-view.tsx")).Comparison);

const TITLES = {
  new: "New run",
  try: "Try one question",
  library: "Library",
  link: "Open a link",
  bench: "Benchmark",
  run: "Run",
  compare: "Two runs compared",
};

export function App(): VNode {
  const here = route.value;
  const underWay = active.value?.id;
  const main = useRef<HTMLElement>(null);
  const isFirstView = useRef(true);
  useEffect(() => {
    document.title = here.view === "new" ? "Winnow" : `${TITLES[here.view]} · Winnow`;
    // The focused control went with the previous view, so move the focus to the top of the new view.
    if (!isFirstView.current) main.current?.focus({ preventScroll: true });
    isFirstView.current = false;
  }, [addressOf(here)]);

  return (
    <>
      <header>
        <a class="brand" href={addressOf({ view: "new" })}>
          <img src="icon.svg" alt="" width="20" height="20" /> Winnow
        </a>
        <nav>
          {underWay && <Tab to={{ view: "run", id: underWay }} title="Running" />}
          {(["new", "try", "library"] as const).map((view) => (
            <Tab key={view} to={{ view }} title={TITLES[view]} />
          ))}
          <Tab to={{ view: "link", hash: null }} title={TITLES.link} />
          <Tab to={{ view: "bench" }} title={TITLES.bench} />
        </nav>
      </header>
      <main ref={main} tabIndex={-1}>
        <Alert message={problem.value} />
        {trouble.value && <TroubleView shown={trouble.value} />}
        {here.view === "new" && <NewRun />}
        {here.view === "try" && <TryQuestion />}
        {here.view === "library" && <LibraryView />}
        {here.view === "bench" && <BenchView />}
        {here.view === "link" && <LinkView key={here.hash} hash={here.hash} />}
        {here.view === "run" && <RunView key={here.id} id={here.id} />}
        {here.view === "compare" && <Comparison key={here.ids.join()} ids={here.ids} />}
      </main>
    </>
  );
}

function Tab({ to, title }: { to: Route; title: string }): VNode {
  return (
    <a href={addressOf(to)} aria-current={addressOf(route.value) === addressOf(to) ? "page" : undefined}>
      {title}
    </a>
  );
}
