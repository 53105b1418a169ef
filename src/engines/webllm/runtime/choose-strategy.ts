import { type BarrierStatus, isRaceFree } from "./merge-barrier.ts";
import { batchPassed, type SelfCheck } from "./self-check.ts";

/**
 * - `batched`: shared prefixes are kept between waves, and several prompts go on from them in one pass.
 * - `rewind`: one prompt at a time, from the prefix that it shares with the one before.
 * - `whole`: every prompt is computed from its start.
 * - `largest-chunks`: the same, in as few passes as possible, because pieces are wrong on this GPU, or may be.
 */
export type Strategy = "batched" | "rewind" | "whole" | "largest-chunks";

/** The fastest that the self-check and the library's merge kernel allow. */
export function chooseStrategy(check: SelfCheck, barrier: BarrierStatus, reuse: boolean): Strategy {
  if (!check.passed || !isRaceFree(barrier)) return "largest-chunks";
  if (!reuse || check.rewind === null) return "whole";
  return batchPassed(check) ? "batched" : "rewind";
}
