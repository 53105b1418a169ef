import type { VNode } from "preact";
import { range } from "../../../core/lists.ts";
import { useFittedLayout } from "../../hooks/use-fitted-layout.ts";
import { sharesOf } from "../figure-data.ts";
import { OptionName } from "../option-name.tsx";
import { buildBracket, type Contest } from "./build-bracket.ts";
import type { FigureProps } from "./figure-props.ts";

export function BracketFigure({ item, showings, options, onOpen }: FigureProps): VNode {
  const roots = buildBracket(item, showings, range(options.texts.length));
  const rounds = 1 + (showings.at(-1)?.round ?? 0);
  const container = useFittedLayout(["columns", "outline"]);
  return (
    <>
      <div class="bracket" ref={container} style={{ "--rounds": rounds }}>
        <div class="bracket-rounds" aria-hidden="true">
          {range(rounds).map((round) => (
            <span key={round}>
              {item.outcome === "answered" && round === rounds - 1 ? "Final" : `Round ${round + 1}`}
            </span>
          ))}
        </div>
        {roots.map((contest) => (
          <Branch key={contest.options.join()} {...{ contest, options, onOpen }} />
        ))}
      </div>
      <p class="hint">Each box is one contest, with its winner in bold. Select one for its prompt.</p>
    </>
  );
}

function Branch({ contest, options, onOpen }: { contest: Contest } & Pick<FigureProps, "options" | "onOpen">): VNode {
  const { round, showing, winner, children } = contest;
  const shares = showing && sharesOf(showing);
  const describeShare = (option: number): string => {
    if (shares?.missing?.includes(option)) return "missing";
    const share = shares?.get(option);
    if (share !== undefined) return `${(100 * share).toFixed(0)}%`;
    return option === winner ? "bye" : "–";
  };
  const lines = contest.options.map((option) => (
    <span key={option} class="contestant" data-state={option === winner ? "chosen" : undefined}>
      <OptionName option={option} options={options} />
      <span class="share">{describeShare(option)}</span>
      {option === winner && <span class="visually-hidden">, goes on. </span>}
    </span>
  ));
  return (
    <div class="branch">
      {children.length > 0 && (
        <div class="children">
          {children.map((child) => (
            <Branch key={child.options.join()} contest={child} {...{ options, onOpen }} />
          ))}
        </div>
      )}
      {showing ? (
        <button class="contest" aria-haspopup="dialog" onClick={() => onOpen(showing, `Round ${round + 1}`)}>
          <span class="contest-round visually-hidden">Round {round + 1}: </span>
          {lines}
        </button>
      ) : (
        <div class="contest">{lines}</div>
      )}
    </div>
  );
}
