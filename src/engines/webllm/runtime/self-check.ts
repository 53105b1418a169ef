// Tests at load whether this library, on this GPU, gives the same logits however a prompt is split, rewound or forked.
import { at, mean, range } from "../../../core/lists.ts";
import { concatenate } from "../../../core/token-ids.ts";
import { FIRST_CHUNK } from "../../engine.ts";
import type { SelfCheck } from "../../report.ts";
import { type BatchBackend, PAGE_SIZE } from "../inference/backend.ts";
import type { ComputeOptions, CachedSequence } from "../inference/cached-sequence.ts";
import { checkLogits } from "../inference/logits.ts";
import type { Tokenizer } from "../tokenizer/tokenizer.ts";

const F32_TOLERANCE = 0.02;
/**
 * In f16 the tolerance is a share of the largest logit, and at least `least`. A batched pass sums each logit term by
 * term in f16, which in a wide model gives noise of about 0.007 of the logit. A single sequence's pass adds partial
 * sums, with far less noise.
 */
const F16_TOLERANCE = { least: 0.3, singleShare: 0.01, batchedShare: 0.04 };
/** Rounding two logits to f16 can by itself change their gap by this share of their size. */
const F16_ROUNDING = 2 ** -10;
/** Five labels are too few to measure noise by, so the likeliest tokens are added. */
const LIKELIEST_TOKENS = 32;
/** The merge race does most harm where few new tokens follow many cached ones. */
const LAST_PIECE = 4;

const PROMPT =
  "Question: Which of these is a metal?\nOptions:\nA. Oak\nB. Iron\nC. Wool\nD. Glass\nAnswer: B\n\n" +
  "Question: Which of these animals lays eggs?\nOptions:\nA. Cow\nB. Bat\nC. Hen\nD. Whale\nE. Fox\nAnswer:";
const DETOUR = "and now for some other words";
const LABELS = ["A", "B", "C", "D", "E"];

/** Computes one prompt in a single pass, and compares the logits that each other route to that prompt gives. */
export async function selfCheck(
  sequence: CachedSequence,
  tokenizer: Tokenizer,
  f16: boolean,
  batches: BatchBackend | null = null,
): Promise<SelfCheck> {
  const leadingTokens = tokenizer.encode(tokenizer.leadingTokens);
  const length = Math.min(FIRST_CHUNK, sequence.maxChunk);
  const ids = concatenate(leadingTokens, tokenizer.encode(PROMPT).subarray(leadingTokens.length - length));
  const labelIds = LABELS.map((label) => at(tokenizer.encode(`Answer: ${label}`).subarray(-1), 0));
  const detour = tokenizer.encode(DETOUR);

  const compute = async (options: ComputeOptions): Promise<Float32Array> =>
    (await sequence.compute(ids, options)).logits;
  const whole = await compute({ reuse: false, chunk: length });
  const largest = whole.reduce((most, logit) => Math.max(most, Math.abs(logit)), 0);
  const allowing = (share: number): number => (f16 ? toleranceInF16(share * largest) : F32_TOLERANCE);
  const batchTolerance = allowing(F16_TOLERANCE.batchedShare);
  // WebLLM runs hybrid models, which cannot rewind, through the batched kernels.
  const tolerance = sequence.canRewind ? allowing(F16_TOLERANCE.singleShare) : batchTolerance;
  const likelyIds = [...labelIds, ...likeliest(whole)];
  const rounding = f16 ? F16_ROUNDING * largest : 0;
  let noise = rounding;

  /** Returns the routes' largest deviation from the single pass. If that is allowed, it also updates `noise`. */
  function compare(routes: Float32Array[], allowed: number): number {
    const changes = (tokens: number[]): number[][] =>
      routes.map((logits) => tokens.map((id) => at(logits, id) - at(whole, id)));
    const deviation = Math.max(...changes(labelIds).flatMap((row) => row.map((one) => Math.abs(one - mean(row)))));
    if (deviation <= allowed) {
      noise = Math.max(noise, ...changes(likelyIds).map((row) => Math.max(...row) - Math.min(...row)));
    }
    return deviation;
  }

  const pieces = compare([await compute({ reuse: false, chunk: ids.length - LAST_PIECE })], tolerance);

  let rewind = null;
  if (sequence.canRewind) {
    // Only the last token is recomputed, which exercises the decoding kernels.
    const decoded = await compute({ reuse: true });
    await sequence.compute(concatenate(ids.subarray(0, Math.floor(ids.length * 0.7)), detour), { reuse: true });
    rewind = compare([decoded, await compute({ reuse: true })], tolerance);
  }

  const passed = Math.max(pieces, rewind ?? 0) <= tolerance;
  // If one route fails, the changes on the other routes may be the same fault, so they do not count as noise.
  if (!passed) return { pieces, rewind, tolerance, noise: rounding, passed };
  if (rewind === null || !batches) return { pieces, rewind, tolerance, noise, passed };

  const batch = await forkedRoutes(batches, ids, detour)
    .then((routes) => compare(routes.map(checkLogits), batchTolerance))
    .catch(() => "failed" as const);
  return { pieces, rewind, batch, tolerance, ...(batchTolerance > tolerance && { batchTolerance }), noise, passed };
}

/** Rounded to tenths, so that the tolerance is the same on most GPUs. */
function toleranceInF16(scaled: number): number {
  return Math.max(F16_TOLERANCE.least, Math.round(10 * scaled) / 10);
}

function likeliest(logits: Float32Array): number[] {
  const least = logits.toSorted().at(-LIKELIEST_TOKENS) ?? -Infinity;
  return range(logits.length)
    .filter((id) => at(logits, id) >= least)
    .slice(0, LIKELIEST_TOKENS);
}

/**
 * Recomputes the logits after `ids`, which sequence 0 holds, on forks. One fork starts inside a page and one at a page
 * boundary. They share a prefill pass with unrelated tokens, and then a decoding pass.
 */
async function forkedRoutes(backend: BatchBackend, ids: Int32Array, detour: Int32Array): Promise<Float32Array[]> {
  const edge = (Math.ceil(ids.length / PAGE_SIZE) - 1) * PAGE_SIZE;
  const inside = Math.floor((edge + ids.length) / 2);
  backend.fork(0, 1, Math.floor(edge / 2));
  backend.fork(0, 2, inside);
  backend.fork(0, 3, edge);
  const prefilled = await backend.forward([
    { sequenceId: 1, ids: detour.subarray(0, 4), reads: 2 },
    { sequenceId: 2, ids: ids.subarray(inside), reads: 1 },
    { sequenceId: 3, ids: ids.subarray(edge, -1), reads: 0 },
  ]);
  backend.fork(2, 4, ids.length - 1);
  const decoded = await backend.forward([
    { sequenceId: 3, ids: ids.subarray(-1), reads: 1 },
    { sequenceId: 1, ids: detour.subarray(0, 1), reads: 1 },
    { sequenceId: 4, ids: ids.subarray(-1), reads: 1 },
  ]);
  return [at(prefilled, 2), at(decoded, 0), at(decoded, 2)];
}
