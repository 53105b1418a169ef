/** Figures in words, ready for the page or a terminal to lay out. The first column names the rows. */
export interface Table {
  title: string;
  /** How to read it. Whole sentences. */
  caption?: string;
  columns: string[];
  rows: string[][];
}
