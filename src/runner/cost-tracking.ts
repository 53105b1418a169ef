import { addCost, type Cost, costAsAsked } from "../core/item.ts";
import { isAnswer, type Model } from "../core/model.ts";
import { type AnswerCache, type Hasher, withAnswerCache } from "./answer-cache.ts";

export interface CostTracking {
  /** Null to send every request to the model, repeated ones too. */
  cache: AnswerCache | null;
  /** Added to as the run goes: calls and prompt tokens as asked, the rest as really computed. */
  cost: Cost;
  afterReply?: () => Promise<void>;
  /** Gives something to wait for while the run is paused. The clock stops meanwhile. */
  pause?: () => Promise<unknown> | null | undefined;
}

/** Counts real work below the cache, and calls and the time on the clock above it. */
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
  return {
    async *answer(requests, signal) {
      for await (const [index, reply] of cached.answer(requests, signal)) {
        if (isAnswer(reply)) addCost(cost, costAsAsked(reply));
        cost.seconds = Math.round(1000 * secondsBefore + performance.now() - began) / 1000;
        yield [index, reply];
        await afterReply?.();
        const [paused, since] = [pause?.(), performance.now()];
        if (paused) began += await paused.then(() => performance.now() - since);
      }
    },
  };
}
