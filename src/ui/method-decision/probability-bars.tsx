import type { VNode } from "preact";
import { letterOf } from "../../readings/prompts/labels.ts";
import type { Distribution } from "../../core/ask.ts";
import type { OptionId } from "../../core/question.ts";
import type { Options } from "./item-options.ts";
import { OptionName } from "./option-name.tsx";
import { topProbabilities } from "./top-probabilities.ts";
import { percent } from "../../results/report/format-numbers.ts";

interface BarsProps {
  shares: Distribution;
  options: Options;
  chosen?: OptionId | null;
  /** Excluded options, which are struck through. */
  excluded?: readonly OptionId[];
  /** The most lines to show. The least probable options are summed in the last line. */
  maxLines?: number;
  /** Labels the options with the prompt's letters instead of the question's. */
  asShown?: boolean;
}

export function ProbabilityBars({
  shares,
  options,
  chosen,
  excluded = [],
  maxLines = Infinity,
  asShown,
}: BarsProps): VNode {
  const { kept, rest } = topProbabilities(shares, maxLines, [chosen, options.gold, excluded[0]]);
  return (
    <ul class="bars">
      {kept.map(([option, share], position) => (
        <li key={option} data-state={option === chosen ? "chosen" : excluded.includes(option) ? "out" : undefined}>
          <OptionName option={option} options={options} letter={asShown ? letterOf(position) : undefined} />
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
