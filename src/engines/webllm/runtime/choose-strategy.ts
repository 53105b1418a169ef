import { type BarrierStatus, batchPassed, type SelfCheck, type Strategy } from "../../report.ts";
import { isRaceFree } from "./merge-barrier.ts";

/** The fastest strategy that the self-check and the library's merge kernel allow. */
export function chooseStrategy(check: SelfCheck, barrier: BarrierStatus, reuse: boolean): Strategy {
  if (!check.passed || !isRaceFree(barrier)) return "largest-chunks";
  if (!reuse || check.rewind === null) return "whole";
  return batchPassed(check) ? "batched" : "rewind";
}
