// A server's reply, in one shape whichever server and operation it came from.
import { z } from "zod";
import { at } from "../../core/lists.ts";

/** A field that is missing, or has an unexpected shape, becomes undefined. */
function optional<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined);
}

/** Rounding can put a token of probability 1 slightly over 0. Some servers write minus infinity as null. */
const logProbability = z.number().max(0.001).nullable();
const listedToken = z.object({ token: z.string(), logprob: logProbability });
const count = optional(z.int().min(0));

const logprobs = z.object({
  /** Chat's form, which llama.cpp uses for plain completions too. */
  content: optional(z.array(z.object({ top_logprobs: z.array(listedToken) }))),
  top_logprobs: optional(z.array(z.record(z.string(), logProbability).nullable())),
  token_logprobs: optional(z.array(logProbability)),
});

const choice = z
  .object({
    message: z.object({ content: z.string().nullish() }).optional(),
    text: z.string().optional(),
    // A reply that the server interrupted has no finish reason, or one of these.
    finish_reason: z.string().refine((reason) => !/^(abort|error|cancel)/.test(reason)),
    /** The stop string that matched, as vLLM and SGLang report it. */
    stop_reason: optional(z.string()),
    matched_stop: optional(z.string()),
    logprobs: optional(logprobs),
  })
  .refine(({ message, text }) => message !== undefined || text !== undefined);

export const completion = z
  .object({
    choices: z.array(choice).min(1),
    usage: optional(
      z.object({
        prompt_tokens: count,
        completion_tokens: count,
        prompt_tokens_details: optional(z.object({ cached_tokens: count })),
      }),
    ),
    model: optional(z.string()),
    system_fingerprint: optional(z.string()),
  })
  .transform(({ choices, usage, model, system_fingerprint: build }) => {
    const { message, text, finish_reason: finish, stop_reason, matched_stop, logprobs } = at(choices, 0);
    const byToken = Object.entries(logprobs?.top_logprobs?.[0] ?? {}).map(([token, logprob]) => ({ token, logprob }));
    return {
      text: message?.content ?? text ?? "",
      finish,
      stopString: stop_reason ?? matched_stop,
      /** The likeliest first tokens. */
      top: logprobs?.content?.[0]?.top_logprobs ?? byToken,
      /** Of each token, starting with those of an echoed prompt. */
      logProbabilities: logprobs?.token_logprobs ?? [],
      tokens: {
        prompt: usage?.prompt_tokens,
        cached: usage?.prompt_tokens_details?.cached_tokens,
        written: usage?.completion_tokens,
      },
      model,
      build,
    };
  });
export type Completion = z.output<typeof completion>;
