import { isAnswer, type Model } from "../core/model.ts";

/**
 * Gives each reply the time on the clock that the model took over it, so tokenising and sampling count as well as GPU
 * passes. What the caller does between replies, such as storing them, does not.
 */
export function withTiming(model: Model, now = (): number => performance.now()): Model {
  return {
    identity: model.identity,
    context: model.context,
    async *answer(requests, signal) {
      let milliseconds = 0;
      let resumed = now();
      for await (const [index, reply] of model.answer(requests, signal)) {
        milliseconds += now() - resumed;
        // A refusal has no cost, so its time, which may be that of tokenising the whole wave, goes to the next answer.
        if (!isAnswer(reply)) yield [index, reply];
        else {
          yield [index, { ...reply, work: { ...reply.work, seconds: milliseconds / 1000 } }];
          milliseconds = 0;
        }
        resumed = now();
      }
    },
  };
}
