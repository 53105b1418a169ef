import { commonPrefixLength, concatenate, inTrieOrder } from "../../../core/token-ids.ts";
import type { Strategy } from "../../report.ts";
import type { CachedSequence } from "./cached-sequence.ts";
import type { ScheduledRequest, Scheduler, TokenSequence } from "./scheduler.ts";

/** Computes one request at a time, on a single cached sequence. */
export class SerialScheduler implements Scheduler {
  readonly #cache: CachedSequence;
  readonly #strategy: Strategy;

  constructor(cache: CachedSequence, strategy: Strategy) {
    this.#cache = cache;
    this.#strategy = strategy;
  }

  async *run<R extends ScheduledRequest>(requests: Iterable<R>, signal?: AbortSignal): AsyncGenerator<R> {
    for (const request of inTrieOrder([...requests], this.#cache.cached)) {
      for (const sequence of request.sequences) await this.#computeSequence(request, sequence, signal);
      yield request;
    }
  }

  forget(): void {
    this.#cache.forget();
  }

  async #computeSequence(request: ScheduledRequest, sequence: TokenSequence, signal?: AbortSignal): Promise<void> {
    let { ids } = sequence;
    for (let length = sequence.readFrom; length <= ids.length; length++) {
      const logits = await this.#logitsAfter(request, ids.subarray(0, length), signal);
      sequence.read?.(logits, length);
      const next = length === ids.length ? sequence.next?.(logits) : undefined;
      if (next !== undefined) ids = concatenate(ids, Int32Array.of(next));
    }
  }

  async #logitsAfter(request: ScheduledRequest, ids: Int32Array, signal?: AbortSignal): Promise<Float32Array> {
    const { maxChunk } = this.#cache;
    const needsSinglePass = this.#strategy === "largest-chunks";
    if (needsSinglePass && ids.length > maxChunk) request.unreliable = true;
    const { logits, work } = await this.#cache.compute(ids, {
      reuse: this.#mayReuse(request, ids),
      chunk: needsSinglePass ? maxChunk : undefined,
      signal,
    });
    for (const key of ["computedTokens", "passes", "seconds"] as const) request.work[key] += work[key];
    return logits;
  }

  #mayReuse({ work }: ScheduledRequest, ids: Int32Array): boolean {
    if (this.#strategy === "rewind") return true;
    const { cached, maxChunk } = this.#cache;
    // Extending this request's own previous pass needs no rewind.
    const extendsOwnPass = work.passes > 0 && commonPrefixLength(cached, ids.subarray(0, -1)) === cached.length;
    // Under "largest-chunks" only a single pass is known to be right, so start again while one pass is enough.
    return extendsOwnPass && (this.#strategy === "whole" || ids.length > maxChunk);
  }
}
