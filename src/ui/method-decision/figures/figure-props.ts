import type { Showing, ShownItem, Options } from "../read-item.ts";

/** The props of every figure that draws a decision. */
export interface FigureProps {
  item: ShownItem;
  showings: Showing[];
  options: Options;
  onOpen: (showing: Showing, title: string) => void;
}
