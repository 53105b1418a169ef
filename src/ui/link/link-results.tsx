import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Link } from "../../links/read-link.ts";
import { hasResults, senderNotes, senderSections } from "../../links/sender-results.ts";
import type { ReportSection } from "../../results/report/section.ts";
import { NoteList } from "../components/note-list.tsx";
import { ModelComparisons } from "../run/model-comparisons.tsx";
import { ResultSections } from "../run/result-sections.tsx";
import "./link.css";

/** A link's tables, notes and experiment. */
export function LinkResults({ link }: { link: Link }): VNode {
  const sections = useMemo(() => senderSections(link), [link]);
  return (
    <>
      {hasResults(link) ? (
        <ResultSections sections={sections}>
          <ModelComparisons run={link} />
        </ResultSections>
      ) : (
        <PlannedComparisons sections={sections} />
      )}
      <NoteList label="Notes" notes={senderNotes(link)} />
      <details>
        <summary>The experiment, with every setting</summary>
        <pre class="link-text" tabIndex={0}>
          {JSON.stringify(link.experiment, null, 2)}
        </pre>
      </details>
    </>
  );
}

function PlannedComparisons({ sections }: { sections: readonly ReportSection[] }): VNode {
  return (
    <>
      <h1>An experiment to run</h1>
      {sections.map(({ heading, lines }, group) => (
        <p key={group}>
          <strong>{heading}:</strong> {lines.map(({ label }) => label).join(", ")}
        </p>
      ))}
    </>
  );
}
