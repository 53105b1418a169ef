// Whether a run's file could be written and read back, found out before the run.
import { InputError } from "../core/errors.ts";
import { sum } from "../core/lists.ts";
import { megabytes } from "../core/format-text.ts";
import type { CostEstimate } from "./dry-run.ts";

/** A run is read whole, and a browser or Node has 4 GB for it. Steps take several times their bytes there. */
const MAX_BYTES = { steps: 500e6, withPrompts: 1200e6 };

/** `forecasts` are one for each model. */
export function checkRunFileSize(forecasts: readonly CostEstimate[], withPrompts = false): void {
  const steps = sum(forecasts.map(({ fileBytes }) => fileBytes.steps));
  const whole = steps + (withPrompts ? sum(forecasts.map(({ fileBytes }) => fileBytes.prompts)) : 0);
  const refuse = (bytes: number, limit: number, advice: string): InputError =>
    new InputError(
      `This run's file could take ${megabytes(bytes)} MB, and the limit is ${megabytes(limit)} MB. ${advice}`,
    );
  if (steps > MAX_BYTES.steps)
    throw refuse(steps, MAX_BYTES.steps, "Run fewer models, sets, repeats or questions at a time.");
  if (whole > MAX_BYTES.withPrompts)
    throw refuse(whole, MAX_BYTES.withPrompts, "Leave out --with-prompts, or lower --limit.");
}
