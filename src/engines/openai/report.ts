import { z } from "zod";

/** The ways of having a server go on from a reply that has begun: vLLM's and SGLang's, llama.cpp's, and Mistral's. */
export const PREFILLS = ["continue-final-message", "last-message", "prefix"] as const;

const count = z.int().min(0);

const dialect = z.object({
  /** The fields that it refuses, and so is not sent. */
  refuses: z.array(z.string()),
  /** How many of the likeliest tokens it can be asked for, and how many it then lists. 0: it gives no log-probabilities. */
  asked: count,
  listed: count,
});

const abilities = z.object({
  /** Null where it does not answer that kind of request. */
  chat: dialect.nullable(),
  plain: dialect.nullable(),
  systemRole: z.boolean(),
  prefill: z.enum(PREFILLS).nullable(),
  /** Its replies start with the prefill. */
  repeatsPrefill: z.boolean(),
  /** It gives the log-probabilities of a prompt's own tokens. */
  cloze: z.boolean(),
  /** Where it does not, token counts are estimates. */
  countsTokens: z.boolean(),
});

export const endpointReport = abilities.extend({
  name: z.string(),
  endpoint: z.string(),
  /** The model that its replies name. */
  answersAs: z.string().nullable(),
  /** The software and its build, as far as it tells. */
  server: z.string().nullable(),
  /** The most tokens in a prompt and its reply, if it tells. */
  context: count.nullable(),
});

export type Dialect = z.output<typeof dialect>;
export type Abilities = z.output<typeof abilities>;
/** What a server was seen to do at the start of a run. It goes into the run file. */
export type EndpointReport = z.output<typeof endpointReport>;
