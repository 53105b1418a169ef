import type { OptionId } from "../../../core/question.ts";
import { type StepGroup, type ShownItem, traceOf } from "../figure-data.ts";

export interface ExclusionRound {
  showing: StepGroup;
  excluded: OptionId | null;
  /** Null until the item has ended. */
  lead: { gap: number; need: number; scale: number } | null;
  /** Why this round was the last, if it was. */
  ending: string | null;
}

/** How many rounds at each end of a long chain are shown before the user expands it. */
const END_ROUNDS = 3;

/** Whether a round is shown while the chain is collapsed: it is near an end, or it dropped the right answer. */
export function isShownCollapsed(rounds: readonly ExclusionRound[], index: number, gold: OptionId | null): boolean {
  const droppedGold = gold !== null && rounds[index]?.excluded === gold;
  return rounds.length <= 3 * END_ROUNDS || index < END_ROUNDS || index >= rounds.length - END_ROUNDS || droppedGold;
}

/** `showings` must be only those that have options. */
export function listExclusionRounds(item: ShownItem, showings: readonly StepGroup[]): ExclusionRound[] {
  const { rounds = [] } = traceOf(item);
  return showings.map((showing, index) => {
    const round = rounds[index];
    if (!round || !("gap" in round)) {
      const next = showings[index + 1]?.shown ?? showing.shown;
      return { showing, excluded: showing.shown.find((id) => !next.includes(id)) ?? null, lead: null, ending: null };
    }
    const { excluded, ...lead } = round;
    const why = lead.gap >= lead.need ? "Clear lead" : showing.shown.length === 2 ? "Two left" : "No more rounds";
    return { showing, excluded, lead, ending: excluded === null ? why : null };
  });
}
