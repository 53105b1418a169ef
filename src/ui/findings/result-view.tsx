import type { VNode } from "preact";
import type { Link } from "../../links/read-link.ts";
import { Alert } from "../components/alert.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { LinkResults } from "../link/link-results.tsx";
import { routeToHash } from "../state/route.ts";
import { FindingActions } from "./finding-actions.tsx";
import { RunYourself } from "./run-yourself.tsx";
import { openResult } from "./shipped-results.ts";
import "./findings.css";

/** One experiment of the study: its full result, or with `run` the offer to run it again. */
export function ResultView({ name, run }: { name: string; run?: boolean }): VNode {
  const { value: link, problem } = useAsync(() => openResult(name), [name]);
  return (
    <>
      <p class="hint">
        <a href={routeToHash({ view: "findings" })}>All findings</a>
      </p>
      <Alert message={problem} />
      {link && (run ? <RunYourself name={name} link={link} /> : <FullResult name={name} link={link} />)}
    </>
  );
}

function FullResult({ name, link }: { name: string; link: Link }): VNode {
  return (
    <>
      <LinkResults link={link} />
      <p class="hint">
        This run passed <code>winnow verify</code>, which works out every answer and figure again from the model's
        recorded probabilities. An interval is wider when more comparisons are made together, so those on the front page
        can differ from these.
      </p>
      <FindingActions name={name} />
    </>
  );
}
