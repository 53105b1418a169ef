// Checks before a run that its file will be small enough to write and read back.
import { InputError } from "../core/errors.ts";
import { megabytes } from "../core/format-text.ts";
import { sum } from "../core/lists.ts";
import type { CostEstimate } from "./dry-run.ts";

/** A run file is read whole, into a heap of about 4 GB. Steps take several times their JSON size there. */
const MAX_BYTES = { steps: 500e6, withPrompts: 1200e6 };

/** Takes one estimate for each model. */
export function checkRunFileSize(estimates: readonly CostEstimate[], withPrompts = false): void {
  const steps = sum(estimates.map(({ fileBytes }) => fileBytes.steps));
  const whole = steps + (withPrompts ? sum(estimates.map(({ fileBytes }) => fileBytes.prompts)) : 0);
  const refuse = (bytes: number, limit: number, advice: string): InputError =>
    new InputError(
      `This run's file could take ${megabytes(bytes)} MB, and the limit is ${megabytes(limit)} MB. ${advice}`,
    );
  if (steps > MAX_BYTES.steps)
    throw refuse(steps, MAX_BYTES.steps, "Run fewer models, sets, repeats or questions at a time.");
  if (whole > MAX_BYTES.withPrompts)
    throw refuse(whole, MAX_BYTES.withPrompts, "Leave out --with-prompts, or lower --limit.");
}
