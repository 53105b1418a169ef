import { addCost, type Cost, costAsAsked } from "../core/item.ts";
import { isAnswer, type Model } from "../core/model.ts";
import { type AnswerCache, type Hasher, withAnswerCache } from "./answer-cache.ts";

export interface CostTracking {
  /** Null to send every request to the model, repeated ones too. */
  cache: AnswerCache | null;
  /** Updated during the run. Calls and prompt tokens include cache hits, and the rest counts only real computation. */
  cost: Cost;
  afterReply?: () => Promise<void>;
  /** Returns a promise to await while the run is paused. Paused time is not counted. */
  pause?: () => Promise<unknown> | null | undefined;
}

/** Wraps a model in the answer cache, counting computation inside the cache, and calls and elapsed time outside it. */
export function withCostTracking(
  model: Model,
  hash: Hasher,
  { cache, cost, afterReply, pause }: CostTracking,
): Pick<Model, "answer"> {
  const working: Pick<Model, "context" | "answer"> = {
    context: model.context,
    async *answer(requests, signal) {
      for await (const [index, reply] of model.answer(requests, signal)) {
        if (isAnswer(reply)) addCost(cost, { computedTokens: reply.work.computedTokens, passes: reply.work.passes });
        yield [index, reply];
      }
    },
  };
  const cached = cache ? withAnswerCache(working, cache, hash) : working;
  const secondsBefore = cost.seconds;
  let began = performance.now();
  const waitIfPaused = (): Promise<unknown> | undefined => {
    const [paused, since] = [pause?.(), performance.now()];
    return paused?.then(() => (began += performance.now() - since));
  };
  return {
    async *answer(requests, signal) {
      await waitIfPaused();
      for await (const [index, reply] of cached.answer(requests, signal)) {
        if (isAnswer(reply)) addCost(cost, costAsAsked(reply));
        cost.seconds = Math.round(1000 * secondsBefore + performance.now() - began) / 1000;
        yield [index, reply];
        await afterReply?.();
        await waitIfPaused();
      }
    },
  };
}
