import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { costSchema } from "../../core/item-schema.ts";
import { armSchema } from "../../experiment/plan-schema.ts";
import { checkNesting, refuseNewer, validate } from "../../experiment/validation.ts";
import { comparisonSchema } from "../../stats/summary-schema.ts";
import { unpackClasses } from "../run-file/classes.ts";
import { RUN_FILE_VERSION, verifiableItemSchema, verifiableRunSchema } from "../run-file/schema.ts";
import { migrateRun, type RunWithItems } from "./run.ts";

/** The fields that the migration reads. The rest is checked afterwards, as in any run file. */
const version1 = verifiableRunSchema.pick({ status: true, questions: true, rows: true }).extend({
  experiment: z.looseObject({ seed: z.number() }),
  cost: costSchema,
  warnings: z.array(z.string()),
  arms: z.array(
    armSchema.omit({ settings: true, reading: true, repeat: true }).extend({
      fitted: z.looseObject({ cost: costSchema.optional() }),
      items: z.array(verifiableItemSchema),
    }),
  ),
  comparisons: z.array(comparisonSchema.omit({ unreadable: true, draws: true, designEffect: true })),
});

/** Gives a file of any version the shape that a run has in memory. */
export function migrateRunFile(file: object): object {
  checkNesting(file, "This is no run file: it");
  // Other tools' logs have a version too.
  if (!("experiment" in file)) throw new InputError("This is no run file of Winnow's: it has no experiment.");
  refuseNewer(file, "run file", RUN_FILE_VERSION);
  if (!("version" in file) || file.version !== 1) return unpackClasses(file);
  return { ...migrateRun(validate(version1, file, "run") as unknown as RunWithItems), version: RUN_FILE_VERSION };
}
