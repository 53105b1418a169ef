import type { VNode } from "preact";
import { counted } from "../../../core/format-text.ts";
import { range } from "../../../core/lists.ts";
import { percent } from "../../../results/report/format-numbers.ts";
import { OptionName } from "../option-name.tsx";
import type { FigureProps } from "./figure-props.ts";
import { type TallyLine, tallyVotes } from "./tally-votes.ts";

/** With more options than this, those without a vote are merged into one line. */
const MAX_LINES = 8;

interface TallyProps extends FigureProps {
  /** What one showing is called. */
  noun: "Order" | "Rotation";
}

export function VoteTallyFigure({ item, showings, options, onOpen, noun }: TallyProps): VNode {
  const { lines, abstentions } = tallyVotes(item, showings, range(options.texts.length));
  const listed = lines.filter(
    ({ option, votes }) =>
      lines.length <= MAX_LINES || votes.length > 0 || [options.gold, item.answer].includes(option),
  );
  const voteButtons = (votes: TallyLine["votes"]): VNode => (
    <span class="votes">
      {votes.map(({ number, showing }) => (
        <button
          key={number}
          aria-haspopup="dialog"
          aria-label={`${noun} ${number}`}
          onClick={() => onOpen(showing, `${noun} ${number}`)}
        >
          {number}
        </button>
      ))}
    </span>
  );
  return (
    <>
      <ul class="tally">
        {listed.map(({ option, votes, meanProbability }) => (
          <li key={option} data-state={option === item.answer ? "chosen" : undefined}>
            <OptionName option={option} options={options} />
            {voteButtons(votes)}
            <span class="share">{counted(votes.length, "vote")}</span>
            <span class="share">{percent(meanProbability)}</span>
          </li>
        ))}
        {listed.length < lines.length && (
          <li class="rest">
            <span>{counted(lines.length - listed.length, "other")}</span>
            <span />
            <span class="share">0 votes</span>
          </li>
        )}
        {abstentions.length > 0 && (
          <li class="rest">
            <span>No single choice</span>
            {voteButtons(abstentions)}
          </li>
        )}
      </ul>
      <p class="hint">
        Each square is one {noun.toLowerCase()} of the options, beside the one that it favoured. The percentage is the
        mean probability, which {noun === "Order" ? "settles a tied vote" : "decides"}.
      </p>
    </>
  );
}
