// The flags that give a headless Chrome the real GPU differ by machine, so several sets are tried in turn.
import { existsSync, readdirSync } from "node:fs";

/** Without `--enable-gpu`, a headless Chrome always renders in software. */
const WEBGPU = ["--enable-unsafe-webgpu", "--enable-gpu"];
const VULKAN = [...WEBGPU, "--enable-features=Vulkan"];
/** Chrome's default backend on Linux needs an X display. */
const VULKAN_ONLY = [...VULKAN, "--use-angle=vulkan", "--disable-vulkan-surface"];
/** On a laptop with two GPUs, Chrome on Windows uses the integrated GPU by default. */
const DISCRETE = [...WEBGPU, "--force_high_performance_gpu"];
const SOFTWARE = ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"];

export type Adapter = "hardware" | "software" | "none";

export interface Machine {
  platform: NodeJS.Platform;
  /** False only if the machine is known to have no GPU. */
  mayHaveGpu: boolean;
}

interface LaunchedBrowser {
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

/** Returns the first browser that gets a real GPU. Otherwise asks for a software GPU, which may be missing too. */
export async function startWithBestGpu<Launched extends LaunchedBrowser>(
  { platform, mayHaveGpu }: Machine,
  launch: (flags: readonly string[]) => Promise<Launched>,
): Promise<Launched> {
  const hardwareFlags = platform === "linux" ? [VULKAN_ONLY, VULKAN] : [DISCRETE, WEBGPU];
  for (const flags of mayHaveGpu ? hardwareFlags : hardwareFlags.slice(0, 1)) {
    // A GPU driver can crash the browser. An error with any other cause recurs in the last launch, which reports it.
    const launched = await launch(flags).catch(() => null);
    if (launched?.adapter === "hardware" || (launched?.adapter === "software" && !mayHaveGpu)) return launched;
    await launched?.close();
  }
  return launch(SOFTWARE);
}
