// TVM's attention merge has a data race: several threads read a row's log-sum and then overwrite it, with no barrier
// between. This corrupts any prompt that is computed in more than one pass. One barrier before the store fixes it.
import { GpuFault } from "../../errors.ts";
import type { BarrierStatus } from "../../report.ts";

const MERGE_KERNEL = /\bfn \w*merge_state\w*\(/;
/** A library holds each shader as text, from this heading to the closing brace of its one function. */
const MERGE_SHADERS = /\/\/ Function: \w*merge_state\w*\n[^]*?\nfn [^]*?\n\}/g;
/** The racy kernel's last statement, where every thread stores the merged log-sum. */
const RACY_STORE = /^ {2}S(?:_\w+)?\[.*\] = .*log2.*;\n\}\s*$/m;
const RACE_FREE_FORMS = [
  // TVM's corrected kernel waits at a barrier, and then one thread stores the log-sum.
  /(?:workgroup|storage)Barrier\(\);\s*(?:let [^;]*;\s*|if [^{]*\{\s*)*S(?:_\w+)?\[[^;]*\] = [^;]*log2[^;]*;[\s}]*$/,
  // Winnow's own kernel, which names the log-sum `lse`, gives each row to one thread.
  /@workgroup_size\(\d+, 1, 1\)[^]*^ {2}lse(?:_\w+)?\[.*\] = .*log2.*;\n\}\s*$/m,
];

/** A race is intermittent, so passing the self-check does not prove an unrecognised kernel safe. */
export function isRaceFree(status: BarrierStatus): boolean {
  return status === "added" || status === "not-needed";
}

let originalCreateShaderModule: GPUDevice["createShaderModule"] | undefined;

/**
 * Call before loading a library. WebLLM compiles some shaders only on first use, so the patch stays installed until
 * this function is called for the next library.
 */
export async function prepareMergeBarrier(library: ArrayBuffer, wanted: boolean): Promise<BarrierStatus> {
  const { prototype } = GPUDevice;
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on the device below
  const createShaderModule = (originalCreateShaderModule ??= prototype.createShaderModule);
  prototype.createShaderModule = createShaderModule;

  const shaders = new TextDecoder("latin1").decode(library).match(MERGE_SHADERS) ?? [];
  const suspect = shaders.filter((code) => !RACE_FREE_FORMS.some((form) => form.test(code)));
  if (shaders.length === 0 || !suspect.every((code) => RACY_STORE.test(code))) return "no-match";
  if (suspect.length === 0) return "not-needed";
  if (!wanted) return "withheld";
  if (!(await compiles(suspect.map(withMergeBarrier)))) return "rejected";

  prototype.createShaderModule = function (descriptor) {
    return createShaderModule.call(this, { ...descriptor, code: withMergeBarrier(descriptor.code) });
  };
  return "added";
}

/** Returns any shader but the merge kernel unchanged. */
function withMergeBarrier(code: string): string {
  return MERGE_KERNEL.test(code) ? code.replace(RACY_STORE, "  storageBarrier();\n$&") : code;
}

/** Compiles on a temporary device, because WebLLM compiles synchronously and cannot wait for the result. */
async function compiles(shaders: readonly string[]): Promise<boolean> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new GpuFault("The GPU is no longer available.");
  const device = await adapter.requestDevice({
    requiredFeatures: adapter.features.has("shader-f16") ? ["shader-f16"] : [],
  });
  device.pushErrorScope("validation");
  for (const code of shaders) device.createShaderModule({ code });
  const error = await device.popErrorScope();
  device.destroy();
  return error === null;
}
