import { at } from "../core/lists.ts";
import type { Class, Question } from "../core/question.ts";
import { formatCheckUp } from "../datasets/check-up.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import { parseExperiment } from "../experiment/schema.ts";

export interface ReadOptions extends Pick<DatasetReference, "config" | "split" | "mapping"> {
  /** The classes of a classification set. Default: its distinct labels. */
  classes?: (string | Class)[];
  /** Told what was read, and which rows were left out and why. Default: printed to standard error. */
  onCheckUp?: (lines: string[]) => void;
}

/** Reads whatever `--dataset` takes: a file, a folder, an address, hf:owner/name or a set of the catalogue. Node only. */
export async function readQuestions(source: string, { onCheckUp, ...options }: ReadOptions = {}): Promise<Question[]> {
  const spec = at(parseExperiment({ datasets: [{ source, ...options }] }).datasets, 0);
  const { summary, questions } = await (await import("./node-only.ts")).openQuestions(spec);
  const lines = formatCheckUp(spec.name, summary);
  if (onCheckUp) onCheckUp(lines);
  else console.warn(lines.join("\n"));
  return questions;
}
