import type { VNode } from "preact";
import summary from "../../../findings/summary.json";
import type { Finding, StudySummary } from "../../findings/finding.ts";
import { lazyComponent } from "../components/lazy-component.tsx";
import { FirstRunOffer } from "../first-run/first-run-offer.tsx";
import { runTitle } from "../library/run-and-dataset-titles.ts";
import { runs } from "../state/library.ts";
import { routeToHash } from "../state/route.ts";
import { describeStatus } from "../state/run-actions.ts";
import { FindingActions } from "./finding-actions.tsx";
import { FindingChart } from "./finding-chart.tsx";
import "./findings.css";

const { model, findings } = summary as StudySummary;

const ResultView = lazyComponent(async () => (await import("./result-view.tsx")).ResultView);

/** The front page, or with a `name` one of its experiments. */
export function FindingsView({ name, run }: { name?: string; run?: boolean }): VNode {
  if (name) return <ResultView key={name} name={name} run={run} />;
  return (
    <div class="findings">
      <LatestRun />
      <h1>Does the way of asking help?</h1>
      <p class="lead">
        Winnow puts the same multiple-choice questions to a language model in several ways, in your browser.{" "}
        <Method name="standard" title="Standard" /> asks once. <Method name="eot" title="EoT" /> drops the least likely
        option and asks again. <Method name="sede" title="SEDE" /> holds a knockout between pairs or small groups of
        options. <Method name="debias" title="DEBIAS" /> votes over several orders. We tested their papers' claims and a
        few of our own, and you can <a href={routeToHash({ view: "new" })}>start a run of your own</a>.
      </p>
      <p class="hint">
        All on one small model, {model}, so larger ones may differ. Bars are 95% intervals that allow for the claim's
        other comparisons, and the dot is filled where a bar excludes zero. “Not settled at this size” means that it
        would take more questions to tell. Rows in italics are only context, and costs are per question. EoT's threshold
        is how sure the model must be, and a fitted one is chosen on other questions. The papers are{" "}
        <a href="https://aclanthology.org/2025.acl-long.1051/">Exclusion of Thought</a> and that of SEDE, which also
        defines DEBIAS.
      </p>
      {findings.map((finding, index) => (
        <FindingSection key={finding.id} finding={finding} number={index + 1} />
      ))}
      <FirstRunOffer />
    </div>
  );
}

function FindingSection({ finding, number }: { finding: Finding; number: number }): VNode {
  const { claim, verdict, because, paper, experiment } = finding;
  return (
    <section class="finding" aria-label={claim}>
      <h2>
        <span>Claim {number}</span> {claim}
      </h2>
      <p>
        <strong>{verdict}</strong>
        {because} <span>{paper}</span>
      </p>
      <FindingChart finding={finding} />
      <FindingActions name={experiment}>
        <a href={routeToHash({ view: "findings", name: experiment })}>Full result</a>
      </FindingActions>
    </section>
  );
}

function Method({ name, title }: { name: string; title: string }): VNode {
  return <strong data-method={name}>{title}</strong>;
}

function LatestRun(): VNode | null {
  const [latest] = runs.value ?? [];
  if (!latest) return null;
  return (
    <p class="notice">
      Your latest run is <a href={routeToHash({ view: "run", id: latest.id })}>{runTitle(latest)}</a> (
      {describeStatus(latest)}). <a href={routeToHash({ view: "library" })}>All your runs</a>
    </p>
  );
}
