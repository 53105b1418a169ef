import type { MLCEngine } from "@mlc-ai/web-llm";
import type { Model } from "../../core/model.ts";
import { logSumExp } from "../../core/probability.ts";

/** The most top log-probabilities that the API returns. */
const TOP = 5;
/** The log-probability of a label that the API does not list. */
const UNSEEN = -30;

/** Reads labels through WebLLM's public API. For the benchmark's timings only, since it sees just five tokens. */
export function publicApiModel(chat: MLCEngine["chat"], { identity, context }: Model): Model {
  return {
    identity,
    context,
    async *answer(requests, signal) {
      for (const [index, request] of requests.entries()) {
        signal?.throwIfAborted();
        if (request.kind !== "labels" || request.prompt.kind !== "chat" || request.prompt.prefill !== "")
          throw new Error("WebLLM's public API can only read labels in the chat layout.");
        const began = performance.now();
        const { choices, usage } = await chat.completions.create({
          messages: request.prompt.messages,
          max_tokens: 1,
          temperature: 1,
          top_p: 1,
          repetition_penalty: 1,
          frequency_penalty: 0,
          presence_penalty: 0,
          logprobs: true,
          top_logprobs: TOP,
        });
        const top = choices[0]?.logprobs?.content?.[0]?.top_logprobs;
        if (!top || !usage) throw new Error("WebLLM's public API gave no log-probabilities.");
        const logMasses = request.labels.map((label) =>
          logSumExp([UNSEEN, ...top.filter(({ token }) => token.trim() === label).map(({ logprob }) => logprob)]),
        );
        const work = { computedTokens: usage.prompt_tokens, passes: 0, seconds: (performance.now() - began) / 1000 };
        yield [index, { kind: "labels", logMasses, promptTokens: usage.prompt_tokens, work }];
      }
    },
  };
}
