import { messageOf } from "../core/errors.ts";

/** The GPU was lost or returned invalid results. The runtime is unusable afterwards, but a new worker may succeed. */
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
