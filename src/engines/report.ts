// What the engines record in a run's environment: how each model was really run.
import { z } from "zod";
import type { Gpu } from "./gpu.ts";

/** The ways of having a server go on from a reply that has begun: vLLM's and SGLang's, llama.cpp's, and Mistral's. */
export const PREFILLS = ["continue-final-message", "last-message", "prefix"] as const;

const count = z.int().min(0);

const dialect = z.object({
  /** The fields that it refuses, and so is not sent. */
  refuses: z.array(z.string()),
  /** How many of the likeliest tokens it can be asked for, and how many it then lists. 0: it gives no log-probabilities. */
  asked: count,
  listed: count,
});

const abilities = z.object({
  /** Null where it does not answer that kind of request. */
  chat: dialect.nullable(),
  plain: dialect.nullable(),
  systemRole: z.boolean(),
  prefill: z.enum(PREFILLS).nullable(),
  /** Its replies start with the prefill. */
  repeatsPrefill: z.boolean(),
  /** It gives the log-probabilities of a prompt's own tokens. */
  cloze: z.boolean(),
  /** Where it does not, token counts are estimates. */
  countsTokens: z.boolean(),
});

export const endpointReport = abilities.extend({
  name: z.string(),
  endpoint: z.string(),
  /** The model that its replies name. */
  answersAs: z.string().nullable(),
  /** The software and its build, as far as it tells. */
  server: z.string().nullable(),
  /** The most tokens in a prompt and its reply, if it tells. */
  context: count.nullable(),
});

export type Dialect = z.output<typeof dialect>;
export type Abilities = z.output<typeof abilities>;
/** What a server was seen to do at the start of a run. It goes into the run file. */
export type EndpointReport = z.output<typeof endpointReport>;

export interface SelfCheck {
  /** The largest change in a label's logit, less the labels' mean, when the prompt is computed in pieces. */
  pieces: number;
  /** The same after a rewind; null for a model that cannot rewind. */
  rewind: number | null;
  /** The same on forked sequences that share passes; "failed" if the runtime broke. Absent where it was not tried. */
  batch?: number | "failed";
  /** For `pieces` and `rewind`. */
  tolerance: number;
  /** For `batch`, where that is allowed more than `tolerance`. */
  batchTolerance?: number;
  /**
   * The largest change in the gap between two likely tokens' logits, by any route within the tolerance. A choice that
   * depends on a smaller gap is a near-tie. Absent from older run files.
   */
  noise?: number;
  /** Whether `pieces` and `rewind` are within the tolerance. */
  passed: boolean;
}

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
export interface ModelReport {
  name: string;
  /** Whether its library is one of Winnow's own. */
  builtIn: boolean;
  /** SHA-256 of the compiled library. */
  library: string;
  /** `chat_template` is the model's own; `conv_template` is MLC's approximation of it. */
  template: "chat_template" | "conv_template";
  systemRole: boolean;
  context: number;
  /** The sliding window of some of its layers, if that is shorter than the context. */
  slidingWindow?: number;
  mergeBarrier: BarrierStatus;
  selfCheck: SelfCheck;
  strategy: Strategy;
}

export interface EngineReport {
  /** WebLLM's version and the GPU. Both are absent unless a model ran in the browser. */
  webllm?: string;
  gpu?: Gpu;
  /** Each model that was loaded in the browser. */
  models: ModelReport[];
  /** Each model that a server ran. */
  endpoints?: EndpointReport[];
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
