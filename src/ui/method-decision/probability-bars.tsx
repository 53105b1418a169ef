import type { VNode } from "preact";
import type { Distribution } from "../../core/ask.ts";
import { sum } from "../../core/lists.ts";
import type { OptionId } from "../../core/question.ts";
import { labelAt } from "../../readings/prompts/labels.ts";
import { percent } from "../../results/report/format-numbers.ts";
import type { Options } from "./figure-data.ts";
import { OptionName } from "./option-name.tsx";

interface BarsProps {
  shares: Distribution;
  options: Options;
  chosen?: OptionId | null;
  /** Excluded options, which are struck through. */
  excluded?: readonly OptionId[];
  /** The most lines to show. The least probable options are summed in the last line. */
  maxLines?: number;
  /** Labels the options as this arm's prompt does, instead of with the question's letters. */
  asShown?: { labels?: string };
}

export function ProbabilityBars(props: BarsProps): VNode {
  const { shares, options, chosen, excluded = [], maxLines = Infinity, asShown } = props;
  const { kept, rest } = topProbabilities(shares, maxLines, [chosen, options.gold, excluded[0]]);
  return (
    <ul class="bars">
      {kept.map(([option, share], position) => (
        <li key={option} data-state={option === chosen ? "chosen" : excluded.includes(option) ? "out" : undefined}>
          <OptionName option={option} options={options} letter={asShown && labelAt(asShown, position, shares.size)} />
          <span class="bar">
            <span style={{ width: percent(share) }} />
          </span>
          <span class="share">{shares.missing?.includes(option) ? "missing" : percent(share)}</span>
          {excluded.includes(option) && <span class="visually-hidden">, out</span>}
        </li>
      ))}
      {rest.count > 0 && (
        <li class="rest">
          <span>{rest.count} others</span>
          <span />
          <span class="share">{percent(rest.share)}</span>
        </li>
      )}
    </ul>
  );
}

/** Fits shares into `maxLines`: the `required` options and the largest, in their given order, then the rest's sum. */
export function topProbabilities(
  shares: ReadonlyMap<OptionId, number>,
  maxLines: number,
  required: readonly (OptionId | null | undefined)[],
): { kept: [OptionId, number][]; rest: { count: number; share: number } } {
  const rank = ([option, share]: [OptionId, number]): number => (required.includes(option) ? 2 : share);
  const ranked = [...shares].sort((a, b) => rank(b) - rank(a));
  const rest = new Map(shares.size > maxLines ? ranked.slice(maxLines - 1) : []);
  return {
    kept: [...shares].filter(([option]) => !rest.has(option)),
    rest: { count: rest.size, share: sum(rest.values()) },
  };
}
