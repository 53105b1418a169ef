import { commonPrefixLength, concatenate, inTrieOrder } from "../../../core/token-ids.ts";
import type { Strategy } from "../../report.ts";
import type { Job, Scheduler, Walk } from "./scheduler.ts";
import type { CachedSequence } from "./cached-sequence.ts";

/** Computes one request at a time, on a single cached sequence. */
export class SerialScheduler implements Scheduler {
  readonly #sequence: CachedSequence;
  readonly #strategy: Strategy;

  constructor(sequence: CachedSequence, strategy: Strategy) {
    this.#sequence = sequence;
    this.#strategy = strategy;
  }

  async *run<Each extends Job>(jobs: Iterable<Each>, signal?: AbortSignal): AsyncGenerator<Each> {
    for (const job of inTrieOrder([...jobs], this.#sequence.cached)) {
      for (const walk of job.walks) await this.#walk(job, walk, signal);
      yield job;
    }
  }

  forget(): void {
    this.#sequence.forget();
  }

  async #walk(job: Job, walk: Walk, signal?: AbortSignal): Promise<void> {
    let { ids } = walk;
    for (let length = walk.readFrom; length <= ids.length; length++) {
      const logits = await this.#logitsAfter(job, ids.subarray(0, length), signal);
      walk.read?.(logits, length);
      const next = length === ids.length ? walk.next?.(logits) : undefined;
      if (next !== undefined) ids = concatenate(ids, Int32Array.of(next));
    }
  }

  async #logitsAfter(job: Job, ids: Int32Array, signal?: AbortSignal): Promise<Float32Array> {
    const { maxChunk } = this.#sequence;
    const piecesAreWrong = this.#strategy === "largest-chunks";
    if (piecesAreWrong && ids.length > maxChunk) job.unreliable = true;
    const { logits, work } = await this.#sequence.compute(ids, {
      reuse: this.#mayReuse(job, ids),
      chunk: piecesAreWrong ? maxChunk : undefined,
      signal,
    });
    for (const key of ["computedTokens", "passes", "seconds"] as const) job.work[key] += work[key];
    return logits;
  }

  #mayReuse({ work }: Job, ids: Int32Array): boolean {
    if (this.#strategy === "rewind") return true;
    const { cached, maxChunk } = this.#sequence;
    // Extending this request's own previous pass needs no rewind.
    const goesOn = work.passes > 0 && commonPrefixLength(cached, ids.subarray(0, -1)) === cached.length;
    // Under "largest-chunks" only a single pass is known to be right, so start again while one pass is enough.
    return goesOn && (this.#strategy === "whole" || ids.length > maxChunk);
  }
}
