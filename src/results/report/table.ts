/** A table of formatted text, for the page or a terminal to lay out. The first column names the rows. */
export interface Table {
  title: string;
  /** How to read the table, in whole sentences. */
  caption?: string;
  columns: string[];
  rows: string[][];
}
