import { isAnswer, type Model } from "../core/model.ts";

/**
 * Sets each reply's seconds to the elapsed time spent inside the model, including tokenising and sampling. Time that
 * the caller spends between replies, such as on storing them, is excluded.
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
        // A refusal has no cost field, so its time (perhaps tokenising the whole wave) goes to the next answer.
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
