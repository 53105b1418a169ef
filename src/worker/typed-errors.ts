// Keeps an error's class and fields on its way from a worker to the page, and from the page to the command.
import { type TransferHandler, transferHandlers } from "comlink";
import { PinMismatchError } from "../core/check-pin.ts";
import { InputError, messageOf } from "../core/errors.ts";
import { AmbiguousDataError } from "../datasets/errors.ts";
import { GpuFault } from "../engines/errors.ts";

/** The classes that callers tell apart. A subclass comes before its base. */
const CLASSES = [AmbiguousDataError, PinMismatchError, InputError, GpuFault];

export interface SerializedError {
  /** The index in `CLASSES`, or -1 for any other error. */
  kind: number;
  fields: { message: string };
}

export function serializeError(error: unknown): SerializedError {
  const kind = CLASSES.findIndex((known) => error instanceof known);
  const { name, stack } = error instanceof Error ? error : new Error();
  const fields = { ...(kind >= 0 && (error as object)), name, stack, message: messageOf(error) };
  return { kind, fields };
}

export function deserializeError({ kind, fields }: SerializedError): Error {
  const error = Object.assign(new Error(fields.message), fields);
  return Object.setPrototypeOf(error, (CLASSES[kind] ?? Error).prototype) as Error;
}

/** Replaces comlink's own handler for thrown values, which keeps only a name and a message. Both sides call this. */
export function transferTypedErrors(): void {
  const usual = transferHandlers.get("throw") as TransferHandler<{ value: unknown }, SerializedError>;
  const handler: typeof usual = {
    ...usual,
    serialize: ({ value }) => [serializeError(value), []],
    deserialize(serialized) {
      throw deserializeError(serialized);
    },
  };
  transferHandlers.set("throw", handler);
}
