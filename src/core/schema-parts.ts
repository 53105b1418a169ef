// Building blocks for the schemas of stored data.
import { z } from "zod";

export const count = z.int().min(0);

/** An object that keeps a later release's keys when parsed. Unlike `z.looseObject`, its type has no index signature. */
export function openObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.looseObject(shape);
}

/** An optional field that is not worth refusing a file for: a malformed value is dropped. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}
