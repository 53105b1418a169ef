import { InputError } from "../core/errors.ts";
import { withoutFlagHints } from "../core/format-text.ts";
import { capabilityNotes, missingCapabilities, type ModelLimits } from "../experiment/model-compatibility.ts";
import type { Experiment } from "../experiment/schema.ts";

/** Throws if the model cannot run the experiment. Returns notes for the run's warnings. */
export function checkExperiment(model: ModelLimits & { notes: string[] }, experiment: Experiment): string[] {
  const missing = missingCapabilities(model.capabilities, experiment);
  if (missing.length > 0)
    throw new InputError(
      [`${model.source.name} cannot run this experiment.`, ...missing.map(withoutFlagHints)].join("\n"),
    );
  return [...model.notes, ...capabilityNotes(model, experiment)];
}
