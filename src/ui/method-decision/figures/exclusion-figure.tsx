import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { letterOf } from "../../../readings/prompts/labels.ts";
import { percent, points } from "../../../results/report/format-numbers.ts";
import { type ExclusionRound, listExclusionRounds, isShownCollapsed } from "./exclusion-rounds.ts";
import type { FigureProps } from "./figure-props.ts";
import { StepCard } from "./step-card.tsx";

const MAX_BARS = 6;

export function ExclusionFigure({ item, showings, options, onOpen }: FigureProps): VNode {
  const rounds = listExclusionRounds(item, showings);
  const [all, setAll] = useState(false);
  const shownCollapsed = rounds.map((_, index) => isShownCollapsed(rounds, index, options.gold));
  return (
    <>
      <ol class="step-cards">
        {rounds.map(
          ({ showing, excluded, lead, ending }, index) =>
            (all || shownCollapsed[index]) && (
              <StepCard
                key={index}
                {...{ showing, options, onOpen }}
                title={`Round ${index + 1}`}
                excluded={excluded === null ? [] : [excluded]}
                maxLines={MAX_BARS}
              >
                {lead && <Gauge {...lead} />}
                <p class="verdict">
                  {excluded === null ? ending && `${ending}: stop` : `Drop ${letterOf(excluded, options.texts.length)}`}
                </p>
              </StepCard>
            ),
        )}
        {shownCollapsed.includes(false) && (
          <li class="expand-rounds">
            <button onClick={() => setAll(!all)}>
              {all ? "Show fewer rounds" : `Show all ${rounds.length} rounds`}
            </button>
          </li>
        )}
      </ol>
      <p class="hint">
        The gap is the leader's margin in points
        {rounds.some(({ lead }) => lead && lead.scale < 1) &&
          ", multiplied by the share of probability that earlier rounds did not drop"}
        . The tick is the gap needed to stop.
      </p>
    </>
  );
}

function Gauge({ gap, need }: NonNullable<ExclusionRound["lead"]>): VNode {
  return (
    <div class="gauge">
      <span class="bar">
        <span style={{ width: percent(gap) }} />
        <i style={{ left: percent(need) }} />
      </span>
      Gap {points(gap)} {gap >= need ? "≥" : "<"} {points(need)} needed
    </div>
  );
}
