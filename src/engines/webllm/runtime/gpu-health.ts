import { messageOf } from "../../../core/errors.ts";

// TypeScript has WebGPU's types, but not its constants.
declare const GPUBufferUsage: Record<"MAP_READ" | "COPY_DST", number>;
declare const GPUMapMode: Record<"READ", number>;

const ERROR_KINDS = ["validation", "out-of-memory", "internal"] as const;

/**
 * Detects a failed device. WebLLM only logs GPU errors, and continues with whatever is in the buffers. Error scopes are
 * always open, because they tie an error to the work before it, and Safari reports errors in no other way.
 */
export class GpuHealth {
  readonly #device: GPUDevice;
  readonly #onFault: (cause: string) => void;
  #checks: Promise<void> = Promise.resolve();

  constructor(device: GPUDevice, onFault: (cause: string) => void) {
    this.#device = device;
    this.#onFault = onFault;
    this.#openScopes();
    device.addEventListener("uncapturederror", ({ error }) => onFault(error.message));
    void device.lost.then(({ message }) => onFault(`the device was lost (${message})`));
  }

  /** Starts a check of all the work so far. Later work does not wait for it, and does not delay it. */
  startCheck(): void {
    const errors = ERROR_KINDS.map(async () => {
      const error = await this.#device.popErrorScope();
      if (error) this.#onFault(error.message);
    });
    this.#openScopes();
    const check = Promise.all([...errors, this.#probe()]).catch((error: unknown) => this.#onFault(messageOf(error)));
    this.#checks = Promise.all([this.#checks, check]).then(() => undefined);
  }

  /** Resolves once every check that was started has ended, and has reported any fault. */
  checksEnded(): Promise<void> {
    return this.#checks;
  }

  #openScopes(): void {
    for (const kind of ERROR_KINDS) this.#device.pushErrorScope(kind);
  }

  /** Submits some work, as a lost device reports no errors and a driver may notice only at the next submission. */
  async #probe(): Promise<void> {
    const device = this.#device;
    const buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    const encoder = device.createCommandEncoder();
    encoder.clearBuffer(buffer);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    buffer.destroy();
  }
}
