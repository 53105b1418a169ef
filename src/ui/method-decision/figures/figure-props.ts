import type { Options } from "../item-options.ts";
import type { Showing, ShownItem } from "../group-steps.ts";

/** The props of every figure that draws a decision. */
export interface FigureProps {
  item: ShownItem;
  showings: Showing[];
  options: Options;
  onOpen: (showing: Showing, title: string) => void;
}
