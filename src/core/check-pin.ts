import { InputError } from "./errors.ts";

/** A model or a dataset is no longer what the experiment's pin, a hash of its content, asks for. */
export class PinMismatchError extends InputError {
  /** The message without its advice, which suits only someone who has the experiment's file. */
  readonly problem: string;
  readonly subject: "model" | "dataset";

  constructor(problem: string, subject: PinMismatchError["subject"]) {
    super(`${problem} To run on it as it is now, remove its "pin".`);
    this.problem = problem;
    this.subject = subject;
  }

  override withPrefix(prefix: string): PinMismatchError {
    return new PinMismatchError(prefix + this.problem, this.subject);
  }
}

/** Returns the pin that was found, unless the experiment asks for another. */
export function checkPin(
  name: string,
  wanted: string | null,
  found: string,
  subject: PinMismatchError["subject"] = "model",
): string {
  if (wanted === null || wanted === found) return found;
  const pins = `${wanted.slice(0, 12)}, now ${found.slice(0, 12)}`;
  throw new PinMismatchError(`${name} has changed since this experiment was pinned to it (${pins}).`, subject);
}
