import { InputError } from "../core/errors.ts";
import type { Mapping } from "./shapes/mapping.ts";

/** The top of a table, for a person to choose columns by. */
export interface Preview {
  sheets: string[];
  columns: string[];
  rows: string[][];
}

/** What is known of the data so far, and what there is to choose from. */
export interface Findings {
  mapping?: Mapping;
  preview?: Preview;
  configs?: string[];
  splits?: string[];
  /** The records are SWE-bench instances, which need a number of chunks and no columns. */
  chunks?: boolean;
}

/** The data can be read in more than one way, or in none that Winnow can find. The user has to say which. */
export class AmbiguousDataError extends InputError {
  /** The cause alone. The message goes on to name the flags that settle it, where the page shows its mapper. */
  readonly problem: string;
  readonly advice: string;
  readonly findings: Findings;

  constructor(problem: string, advice: string, findings: Findings = {}) {
    super(`${problem} ${advice}`.trim());
    this.problem = problem;
    this.advice = advice;
    this.findings = findings;
  }

  with({ mapping, ...others }: Findings): AmbiguousDataError {
    const findings = { ...others, ...this.findings, mapping: { ...mapping, ...this.findings.mapping } };
    return new AmbiguousDataError(this.problem, this.advice, findings);
  }
}

export function reading<T>(source: string, read: () => Promise<T>): Promise<T> {
  return within(`Cannot read ${source}`, read);
}

/** Says where, before whatever is wrong there. */
export async function within<T>(place: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof AmbiguousDataError)
      throw new AmbiguousDataError(`${place}: ${error.problem}`, error.advice, error.findings);
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}
