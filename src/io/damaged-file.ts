import { InputError } from "../core/errors.ts";

/** Replaces a parsing library's errors with one message for the user. `kind` is, say, "zip archive". */
export async function withDamagedFileError<T>(kind: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`it is a damaged or truncated ${kind}. Download or save it again.`, { cause });
  }
}
