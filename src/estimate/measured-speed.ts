// How fast a model computes on this device, for telling how long a run will take.
import type { Cost } from "../core/item.ts";
import type { Gpu } from "../engines/gpu.ts";
import type { Store } from "../storage/store.ts";

/** Fewer computed tokens than this say more about the cache than about the GPU. */
const ENOUGH_TOKENS = 100;

/** From a run's cost before and after one model's part in it. */
export async function noteSpeed(store: Store, model: string, gpu: Gpu, before: Cost, after: Cost): Promise<void> {
  const tokens = after.computedTokens - before.computedTokens;
  const seconds = after.seconds - before.seconds;
  const generates = (after.generatedTokens ?? 0) > (before.generatedTokens ?? 0);
  if (tokens >= ENOUGH_TOKENS && seconds > 0) await store.putSpeed(keyOf(model, gpu, generates), tokens / seconds);
}

/** Writing takes a pass for each token, so runs that do are timed apart. Either kind serves until the other is known. */
export async function speedOf(store: Store, model: string, gpu: Gpu, generates: boolean): Promise<number | null> {
  return (
    (await store.getSpeed(keyOf(model, gpu, generates))) ??
    (await store.getSpeed(keyOf(model, gpu, !generates))) ??
    null
  );
}

function keyOf(model: string, { vendor, architecture, description }: Gpu, generates: boolean): string {
  return JSON.stringify([model, vendor, architecture, description, generates]);
}
