import { at } from "../../../core/lists.ts";
import { logSumExp } from "../../../core/probability.ts";
import { GpuFault } from "../../errors.ts";

/** Running out of GPU memory can give non-finite or constant logits with no other sign. */
export function checkLogits(logits: Float32Array): Float32Array {
  let total = 0;
  // Indexed, since this goes over the whole vocabulary at every call. No sum of finite 32-bit numbers overflows.
  for (let id = 0; id < logits.length; id++) total += logits[id] ?? NaN;
  const finite = Number.isFinite(total);
  if (finite && logits.some((logit) => logit !== logits[0])) return logits;
  throw new GpuFault(
    `The GPU returned ${finite ? "constant" : "non-finite"} logits, which usually means that it ran out of memory. ` +
      "Choose a smaller model or context, or the model's f32 twin.",
  );
}

/** Per label, the log of the full-vocabulary softmax summed over its ids. */
export function labelLogMasses(logits: Float32Array, labelIds: readonly number[][]): number[] {
  const logTotal = logSumExp(logits);
  return labelIds.map((ids) => logSumExp(ids.map((id) => at(logits, id))) - logTotal);
}
