import type { VNode } from "preact";
import { counted } from "../../../core/format-text.ts";
import { traceOf } from "../figure-data.ts";
import { ExclusionFigure } from "./exclusion-figure.tsx";
import type { FigureProps } from "./figure-props.ts";
import { StepCard } from "./step-card.tsx";
import { StepsFigure } from "./steps-figure.tsx";

/** Draws the sampled solutions, then any vote or exclusion among their answers. */
export function OpenEndedFigure(props: FigureProps): VNode {
  const { item, showings, options, onOpen } = props;
  const { candidates = [] } = traceOf(item);
  const asked = showings.filter(({ shown }) => shown.length > 0);
  const finals = showings.filter(({ round, shown }) => round > 0 && shown.length === 0);
  const votes = candidates.filter((candidate) => typeof candidate !== "string");
  return (
    <>
      <StepsFigure {...props} showings={showings.filter(({ round }) => round === 0)} />
      {votes.length > 0 && (
        <p class="verdict">{votes.map(({ answer, votes }) => `${answer} (${counted(votes, "vote")})`).join(" · ")}</p>
      )}
      {asked.length > 0 && <ExclusionFigure {...props} showings={asked} />}
      {finals.length > 0 && (
        <ol class="step-cards single-step">
          {finals.map((showing, index) => (
            <StepCard key={index} {...{ showing, options, onOpen }} title="Final solution" maxLines={0} />
          ))}
        </ol>
      )}
    </>
  );
}
