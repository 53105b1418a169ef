// Recognises SWE-bench records in a table. The code that reads them loads on demand.
import type { DataFrame } from "../../shapes/data-frame.ts";

export const FIELDS = ["instance_id", "repo", "base_commit", "patch", "problem_statement"];

export function hasSweBenchColumns({ columns }: DataFrame): boolean {
  return FIELDS.every((field) => columns.some(({ name }) => name === field));
}
