import type { StepGroup, ShownItem, Options } from "../figure-data.ts";

/** The props of every figure that draws a decision. */
export interface FigureProps {
  item: ShownItem;
  showings: StepGroup[];
  options: Options;
  onOpen: (showing: StepGroup, title: string) => void;
}
