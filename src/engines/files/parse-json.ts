import type { z } from "zod";
import { InputError, messageOf } from "../../core/errors.ts";
import { lfsPointerError } from "./errors.ts";

/** Reads a JSON file of the user's, or says what is wrong with it. */
export function parseJson<Shape extends z.ZodType>(file: string, text: string, shape: Shape): z.output<Shape> {
  if (text.startsWith("version https://git-lfs")) throw lfsPointerError(file);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${file} is not JSON (${messageOf(error)}).`);
  }
  const { success, data, error } = shape.safeParse(value);
  if (success) return data;
  const [issue] = error.issues;
  throw new InputError(`${file} is not as expected: ${issue?.path.join(".") || "its top level"}: ${issue?.message}.`);
}
