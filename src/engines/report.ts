// What the engines record in a run's environment: how each model was really run.
import type { z } from "zod";
import type { abilitiesSchema, dialectSchema, endpointReportSchema, engineReportSchema } from "./report-schema.ts";

export type EngineReport = z.output<typeof engineReportSchema>;
export type Dialect = z.output<typeof dialectSchema>;
export type Abilities = z.output<typeof abilitiesSchema>;
/** What probing a server found at the start of a run. */
export type EndpointReport = z.output<typeof endpointReportSchema>;
export type StoredModelReport = EngineReport["models"][number];
export type SelfCheck = StoredModelReport["selfCheck"];

/** Matches the paths of fields that are measurement noise, and so differ between any two GPUs. */
export const NOISY_FIELD = /\.selfCheck\.(pieces|rewind|batch|noise)$/;

/** Whether batches were tried, and came within their tolerance. */
export function batchPassed({ batch, tolerance, batchTolerance = tolerance }: SelfCheck): boolean {
  return typeof batch === "number" && batch <= batchTolerance;
}

/**
 * - `added`: the library's merge kernel has the race, and is mended.
 * - `not-needed`: the kernel has a form that is known to have no race.
 * - `no-match`: the library has no merge kernel of a form that Winnow knows.
 * - `rejected`: the mended kernel does not compile, so the original is in use.
 * - `withheld`: the kernel has the race, and the caller asked to leave it.
 */
export type BarrierStatus = "added" | "not-needed" | "no-match" | "rejected" | "withheld";

/**
 * - `batched`: shared prefixes are kept between waves, and several prompts go on from them in one pass.
 * - `rewind`: one prompt at a time, from the prefix that it shares with the one before.
 * - `whole`: every prompt is computed from its start.
 * - `largest-chunks`: the same, in as few passes as possible, because pieces are wrong on this GPU, or may be.
 */
export type Strategy = "batched" | "rewind" | "whole" | "largest-chunks";

/** How WebLLM ran a model. */
export interface ModelReport extends StoredModelReport {
  builtIn: boolean;
  /** `chat_template` is the model's own; `conv_template` is MLC's approximation of it. */
  template: "chat_template" | "conv_template";
  mergeBarrier: BarrierStatus;
  strategy: Strategy;
}

export function addReport(
  report: EngineReport,
  { models = [], endpoints, ...device }: Partial<EngineReport> = {},
): void {
  Object.assign(report, device);
  report.models.push(...models);
  if (endpoints) (report.endpoints ??= []).push(...endpoints);
}

/** False while a run is still fetching its first model. */
export function hasReadyModel({ models, endpoints }: EngineReport): boolean {
  return models.length > 0 || endpoints !== undefined;
}

/** Identifies the code that computed a model's logits, and how noisy they are. Undefined if the engine cannot tell. */
export function findModelCheck({ models }: EngineReport, name: string): (SelfCheck & { library: string }) | undefined {
  const report = models.find((model) => model.name === name);
  return report && { ...report.selfCheck, library: report.library };
}

/** The names by which engines know the models. They may be private paths. */
export function listModelAliases({ endpoints = [] }: EngineReport): string[] {
  return endpoints.flatMap(({ answersAs }) => answersAs ?? []);
}
