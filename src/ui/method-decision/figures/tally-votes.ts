import { mean } from "../../../core/lists.ts";
import type { OptionId } from "../../../core/question.ts";
import { leaderOf, sharesOf, type StepGroup, type ShownItem, traceOf } from "../figure-data.ts";

export interface TallyLine {
  option: OptionId;
  /** `number` is the position among the item's showings, from 1. */
  votes: { number: number; showing: StepGroup }[];
  meanProbability: number;
}

/** One line for each option, in the question's order. Showings that cast no vote are `abstentions`. */
export function tallyVotes(
  item: ShownItem,
  showings: readonly StepGroup[],
  optionIds: readonly OptionId[],
): { lines: TallyLine[]; abstentions: TallyLine["votes"] } {
  const { votes } = traceOf(item);
  const cast = showings.map((showing, index) => {
    return { number: index + 1, showing, option: votes?.[index] ?? leaderOf(showing) };
  });
  const shares = showings.filter(({ read }) => read).map(sharesOf);
  return {
    lines: optionIds.map((option) => ({
      option,
      votes: cast.filter((vote) => vote.option === option),
      meanProbability: shares.length > 0 ? mean(shares.map((share) => share.get(option) ?? 0)) : 0,
    })),
    abstentions: cast.filter(({ option }) => option === undefined),
  };
}
