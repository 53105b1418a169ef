import { InputError, isInputError } from "../core/errors.ts";

/** Runs a library's reader, whose own errors would mean nothing to the user. `kind` is such as "zip archive". */
export async function unlessDamaged<T>(kind: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (isInputError(cause)) throw cause;
    throw new InputError(`it is a damaged or truncated ${kind}. Download or save it again.`, { cause });
  }
}
