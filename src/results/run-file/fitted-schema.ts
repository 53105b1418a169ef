import { z } from "zod";

/** The fields of an arm's `fitted` that reports read. A method may store any others. */
export const fittedSchema = z.looseObject({
  questions: z.number(),
  cost: z.looseObject({ calls: z.number(), promptTokens: z.number() }),
  threshold: z.number().optional(),
  curve: z.array(z.looseObject({ threshold: z.number(), accuracy: z.number() })).optional(),
  priors: z.record(z.string(), z.array(z.number())).optional(),
});
