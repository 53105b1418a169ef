// Which flags get the real GPU out of a headless Chrome differs by machine, so they are tried in turn.
import { existsSync, readdirSync } from "node:fs";

/** Without the second, a headless Chrome renders in software whatever there is. */
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-gpu"];
/** Chrome's own choice on Linux needs an X display. */
const VULKAN = ["--enable-features=Vulkan", "--use-angle=vulkan", "--disable-vulkan-surface"];
/** On a laptop with two GPUs, Chrome on Windows otherwise keeps to the integrated one. */
const DISCRETE = ["--force_high_performance_gpu"];
const SOFTWARE = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

export type Adapter = "hardware" | "software" | "none";

export interface Machine {
  platform: NodeJS.Platform;
  /** False only where it is known to have none. */
  mayHaveGpu: boolean;
}

export interface Attempt {
  adapter: Adapter;
  close(): Promise<void>;
}

export function detectMachine(): Machine {
  const { platform } = process;
  const hasDevice = (): boolean =>
    ["/dev/nvidiactl", "/dev/dxg"].some(existsSync) ||
    (existsSync("/dev/dri") && readdirSync("/dev/dri").some((name) => name.startsWith("renderD")));
  return { platform, mayHaveGpu: platform !== "linux" || hasDevice() };
}

/** The first start that gets a real GPU, or else one that gets a software one, or else any: an endpoint needs none. */
export async function startWithBestGpu<Started extends Attempt>(
  { platform, mayHaveGpu }: Machine,
  start: (flags: readonly string[]) => Promise<Started>,
): Promise<Started> {
  const forHardware =
    platform === "linux"
      ? [
          [...WEBGPU, ...VULKAN],
          [...WEBGPU, "--enable-features=Vulkan"],
        ]
      : [[...WEBGPU, ...DISCRETE], WEBGPU];
  for (const flags of mayHaveGpu ? forHardware : forHardware.slice(0, 1)) {
    // A driver can take the browser down with it. If the fault is another, the last start reports it.
    const started = await start(flags).catch(() => null);
    if (started?.adapter === "hardware" || (started?.adapter === "software" && !mayHaveGpu)) return started;
    await started?.close();
  }
  return start(SOFTWARE);
}
