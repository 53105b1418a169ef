import type { OptionId } from "../../../core/question.ts";
import type { Showing, ShownItem } from "../group-steps.ts";

/** The options that an item's steps refer to. */
export interface Options {
  texts: readonly string[];
  gold: OptionId | null;
}

/** What every drawing of a decision is given. */
export interface FigureProps {
  item: ShownItem;
  showings: Showing[];
  options: Options;
  onOpen: (showing: Showing, title: string) => void;
}
