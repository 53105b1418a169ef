import { InputError } from "../core/errors.ts";
import { nearest } from "../core/format-text.ts";
import { quoteList, quoted } from "./quote-for-messages.ts";
import type { Mapping } from "./shapes/mapping.ts";

/** The first rows of a table, shown in the column mapper. */
export interface TablePreview {
  sheets: string[];
  columns: string[];
  rows: string[][];
}

/** What detection has found so far, and the choices that the user has. */
export interface Findings {
  mapping?: Mapping;
  preview?: TablePreview;
  configs?: string[];
  splits?: string[];
  /** The records are SWE-bench instances, which need a number of chunks and no columns. */
  chunks?: boolean;
}

/** The data can be read in several ways, or in no way that Winnow detects. The user has to choose. */
export class AmbiguousDataError extends InputError {
  /** The cause without `advice`, which names command-line flags. The page shows its column mapper instead. */
  readonly problem: string;
  readonly advice: string;
  readonly findings: Findings;

  constructor(problem: string, advice: string, findings: Findings = {}) {
    super(`${problem} ${advice}`.trim());
    this.problem = problem;
    this.advice = advice;
    this.findings = findings;
  }

  override withPrefix(prefix: string): AmbiguousDataError {
    return new AmbiguousDataError(prefix + this.problem, this.advice, this.findings);
  }
}

/** For a column, sheet, config or split that the user has named, and that is not among `names`. */
export function unknownNameError(kind: string, wanted: string, names: string[], flag: string, found?: Findings): Error {
  const problem = `it has no ${kind} ${quoted(wanted)}. Did you mean ${quoted(nearest(wanted, names))}?`;
  return new AmbiguousDataError(problem, `${flag} takes ${quoteList(names)}.`, found);
}

/** Adds what a caller knows to an `AmbiguousDataError`, whose own findings take precedence. Other errors are unchanged. */
export function withFindings(error: unknown, { mapping, ...others }: Findings): unknown {
  if (!(error instanceof AmbiguousDataError)) return error;
  const findings = { ...others, ...error.findings, mapping: { ...mapping, ...error.findings.mapping } };
  return new AmbiguousDataError(error.problem, error.advice, findings);
}

export function withSourceName<T>(source: string, read: () => Promise<T>): Promise<T> {
  return withErrorPrefix(`Cannot read ${source}`, read);
}

/** Prefixes the message of any `InputError` with `place`. */
export async function withErrorPrefix<T>(place: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError ? error.withPrefix(`${place}: `) : error;
  }
}
