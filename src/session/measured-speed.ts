// How many tokens a second a model computes on this device, for estimating how long a run will take.
import type { Cost } from "../core/item.ts";
import type { ResolvedModel } from "../engines/engine.ts";
import type { Gpu } from "../engines/gpu.ts";
import type { Store } from "../storage/store.ts";

/** With fewer computed tokens, the time says more about the cache than about the GPU. */
const MIN_TOKENS = 100;

/** `before` and `after` are a run's cost on either side of the model's turn. A server's speed is not stored. */
export async function storeSpeed(store: Store, model: ResolvedModel, before: Cost, after: Cost): Promise<void> {
  const tokens = after.computedTokens - before.computedTokens;
  const seconds = after.seconds - before.seconds;
  const generates = (after.generatedTokens ?? 0) > (before.generatedTokens ?? 0);
  if (model.source.endpoint === undefined && tokens >= MIN_TOKENS && seconds > 0)
    await store.putSpeed(speedKey(model, generates), tokens / seconds);
}

/** Generating takes a pass for each token, so it has a speed of its own. Either speed serves until both are known. */
export async function loadSpeed(store: Store, model: ResolvedModel, generates: boolean): Promise<number | null> {
  return (
    (await store.getSpeed(speedKey(model, generates))) ?? (await store.getSpeed(speedKey(model, !generates))) ?? null
  );
}

/** By model name, the speeds of reading prompts that were measured on this GPU, or in this browser on the processor. */
export async function listSpeeds(store: Store, gpu: Gpu | null): Promise<Map<string, number>> {
  const speeds = new Map<string, number>();
  for (const key of await store.speedKeys()) {
    const [name, vendor, architecture, device, generates] = JSON.parse(key) as [string, ...unknown[]];
    const isHere =
      vendor === null
        ? device !== "llama-server"
        : vendor === gpu?.vendor && architecture === gpu?.architecture && device === gpu?.description;
    const speed = isHere && !generates && (await store.getSpeed(key));
    if (speed) speeds.set(name, speed);
  }
  return speeds;
}

function speedKey({ source, report: { gpu, llamaCpp } }: ResolvedModel, generates: boolean): string {
  return JSON.stringify([source.name, gpu?.vendor, gpu?.architecture, gpu?.description ?? llamaCpp, generates]);
}
