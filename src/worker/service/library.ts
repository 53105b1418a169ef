// The one model of a worker that the library's `loadModel` has started.
import { messageOf } from "../../core/errors.ts";
import type { Model, Reply, Request } from "../../core/model.ts";
import { findGgufVariant } from "../../engines/catalogue/gguf-models.ts";
import { engineFor, type ModelProgress, type ResolvedModel } from "../../engines/engine.ts";
import { isGgufName } from "../../engines/gguf-name.ts";
import { probeGpu } from "../../engines/gpu.ts";
import { deviceWarnings, engineWarnings } from "../../engines/report-warnings.ts";
import type { ServiceContext } from "./context.ts";
import { add } from "./models.ts";

type Description = Pick<Model, "identity" | "context"> & Pick<ResolvedModel, "source" | "capabilities" | "notes">;

let model: Model;
let answering = new AbortController();

/** Two loads of one model take turns, even in two tabs, so that it is downloaded and stored once. */
export async function load(...args: Parameters<typeof loadNow>): Promise<Description> {
  return await navigator.locks.request(`winnow-load ${args[1].name}`, () => loadNow(...args));
}

async function loadNow(
  service: ServiceContext,
  wanted: { name: string; files?: File[]; context: number },
  onProgress: (progress: ModelProgress) => void,
): Promise<Description> {
  const { engines, site } = service;
  const { name, files, context } = wanted;
  const onBytes = (bytes: number, total?: number): void =>
    onProgress({ stage: "downloading", bytes, total: total ?? null });
  const engine = engineFor(engines, { name, pin: null });
  await engine.check({ name, pin: null }, { site });
  if (!isGgufName(name)) await requireWebGpu(name);

  const stored = files ? await add(service, name, files, onBytes) : name;
  const resolved = await engine.resolve({ name: stored, pin: null }, { site, onBytes });
  const loaded = await resolved.load({ context, reuse: true, onProgress });
  model = loaded.model;
  const report = { models: [], ...resolved.report, ...loaded.report };
  const { source, capabilities } = resolved;
  const notes = [...resolved.notes, ...deviceWarnings(report), ...engineWarnings(report)];
  return { identity: model.identity, context: model.context, source, capabilities, notes };
}

/** An engine computes one wave at a time, so the caller must wait for each call's end before the next. */
export async function answer(_: ServiceContext, requests: readonly Request[]): Promise<[number, Reply][]> {
  answering = new AbortController();
  const replies = [];
  for await (const reply of model.answer(requests, answering.signal)) replies.push(reply);
  return replies;
}

export function cancel(): void {
  answering.abort();
}

export function forget(): void {
  model.forget?.();
}

async function requireWebGpu(name: string): Promise<void> {
  await probeGpu().catch((cause: unknown) => {
    const gguf = findGgufVariant(name) ?? findGgufVariant("smollm2-1.7b");
    const advice = `A GGUF model runs without it, such as "${gguf?.name ?? ""}".`;
    throw new Error(`${name} needs WebGPU. ${advice} ${messageOf(cause)}`, { cause });
  });
}
