import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { migrateRun, type RunWithItems } from "./run.ts";
import { checkNesting, refuseNewer, validate } from "../../experiment/validation.ts";
import { item, question } from "../verify/claims.ts";
import { comparison, cost, count, row } from "../run-file/figure-schemas.ts";
import { RUN_FILE_VERSION } from "../run-file/run-file.ts";

/** What the migration reads. The rest is checked afterwards, as in any run file. */
const version1 = z.looseObject({
  status: z.string(),
  experiment: z.looseObject({ seed: z.number() }),
  cost,
  warnings: z.array(z.string()),
  questions: z.array(question),
  arms: z.array(
    z.looseObject({
      model: z.string(),
      dataset: z.string(),
      method: z.string(),
      label: z.string(),
      shots: count,
      options: z.union([count, z.string()]),
      group: count,
      fitted: z.looseObject({ cost: cost.optional() }),
      items: z.array(item),
    }),
  ),
  rows: z.array(row),
  comparisons: z.array(comparison.omit({ unreadable: true, draws: true, designEffect: true })),
});

/** A file of today's version is returned as it is. */
export function migrateRunFile(file: object): object {
  checkNesting(file, "This is no run file: it");
  // Other tools' logs have a version too.
  if (!("experiment" in file)) throw new InputError("This is no run file of Winnow's: it has no experiment.");
  refuseNewer(file, "run file", RUN_FILE_VERSION);
  if (!("version" in file) || file.version !== 1) return file;
  return { ...migrateRun(validate(version1, file, "run") as unknown as RunWithItems), version: RUN_FILE_VERSION };
}
