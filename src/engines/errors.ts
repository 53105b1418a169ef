import { messageOf } from "../core/errors.ts";

/** The GPU was lost or gave nonsense. The runtime cannot be trusted after that, but a new worker may do better. */
export class GpuFault extends Error {
  override name = "GpuFault";
}

/** A downloaded model failed to load, and its stored files may be the cause. */
export class ModelLoadError extends Error {
  readonly model: string;

  constructor(model: string, cause: unknown) {
    super(messageOf(cause), { cause });
    this.model = model;
  }
}
