import { messageOf } from "../core/errors.ts";
import { withoutFlagHints } from "../core/format-text.ts";
import { AmbiguousDataError } from "../datasets/errors.ts";

/** An error's message, without the advice that only the command's users can follow. */
export function describeError(error: unknown): string {
  return withoutFlagHints(error instanceof AmbiguousDataError ? error.problem : messageOf(error));
}
