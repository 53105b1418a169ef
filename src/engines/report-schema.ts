// The schemas from which the types in `report.ts` are inferred.
import { z } from "zod";
import { count, lenient, openObject } from "../core/schema-parts.ts";

/** Ways to make a server continue a started reply: vLLM's and SGLang's, llama.cpp's, and Mistral's. */
export const PREFILLS = ["continue-final-message", "last-message", "prefix"] as const;

export const dialectSchema = z.object({
  /** Request fields that the server rejects, which are therefore not sent. */
  refuses: z.array(z.string()),
  /** How many top tokens can be requested, and how many the server then lists. 0 if it gives no log-probabilities. */
  asked: count,
  listed: count,
  /** Set if tokens are listed by id, which keeps apart those with the same text. */
  listsIds: z.boolean().optional(),
  /** The least `reasoning_effort` that the server takes. Only a model that would otherwise think is sent one. */
  effort: z.string().optional(),
  /** Set if the model thinks before it replies even so. */
  thinks: z.boolean().optional(),
});

export const abilitiesSchema = openObject({
  /** Null if the server does not answer that kind of request. */
  chat: dialectSchema.nullable(),
  plain: dialectSchema.nullable(),
  systemRole: z.boolean(),
  prefill: z.enum(PREFILLS).nullable(),
  /** Whether replies start with the prefill. */
  repeatsPrefill: z.boolean(),
  /** Whether the server gives the log-probabilities of a prompt's own tokens. */
  cloze: z.boolean(),
  /** If false, token counts are estimates. */
  countsTokens: z.boolean(),
});

export const endpointReportSchema = abilitiesSchema.extend({
  name: z.string(),
  endpoint: z.string(),
  /** The model name in the server's replies. */
  answersAs: z.string().nullable(),
  /** The server's software and build, if reported. */
  server: z.string().nullable(),
  /** The most tokens in a prompt and its reply, if reported. */
  context: count.nullable(),
});

const selfCheck = openObject({
  /** The largest change in a label's logit, less the labels' mean, when the prompt is computed in pieces. */
  pieces: z.number(),
  /** The same after a rewind; null for a model that cannot rewind. */
  rewind: z.number().nullable(),
  /** The same on forked sequences that share passes; "failed" if the runtime broke. Absent if not tried. */
  batch: lenient(z.union([z.number(), z.literal("failed")])),
  /** For `pieces` and `rewind`. */
  tolerance: z.number(),
  /** For `batch`, if that is allowed more than `tolerance`. */
  batchTolerance: lenient(z.number()),
  /**
   * The largest change in the gap between two likely tokens' logits, by any route within the tolerance. A choice that
   * depends on a smaller gap is a near-tie. Absent from older run files.
   */
  noise: z.number().min(0).optional(),
  /** Whether `pieces` and `rewind` are within the tolerance. */
  passed: z.boolean(),
});

const modelReport = openObject({
  name: z.string(),
  /** "webllm" or "llama.cpp". Absent from older run files, which had only WebLLM. */
  engine: z.string().optional(),
  /** Whether the model's library is one of Winnow's own. */
  builtIn: lenient(z.boolean()),
  /** SHA-256 of the compiled library, or of llama.cpp's `build`. */
  library: z.string(),
  /** These four are llama.cpp's. `device` is "cpu", "webgpu" or "llama-server". */
  build: z.string().optional(),
  device: z.string().optional(),
  threads: count.optional(),
  /** False if it had one thread because the page was not cross-origin isolated. */
  isolated: z.boolean().optional(),
  systemRole: lenient(z.boolean()),
  context: count,
  /** The sliding window of some of the model's layers, if that is shorter than the context. */
  slidingWindow: lenient(count),
  /** These three accept any text, because a later release may add values. `ModelReport` lists this release's. */
  template: z.string(),
  mergeBarrier: z.string().optional(),
  strategy: z.string(),
  selfCheck,
});

export const engineReportSchema = openObject({
  /** Each is absent unless a model used it: WebLLM's version, llama.cpp's build or "llama-server", and the GPU. */
  webllm: z.string().optional(),
  llamaCpp: z.string().optional(),
  gpu: openObject({
    vendor: z.string(),
    architecture: z.string(),
    description: z.string(),
    software: z.boolean(),
    f16: lenient(z.boolean()),
    maxBufferBytes: lenient(z.number()),
  }).optional(),
  /** Each model that a server ran. */
  endpoints: z.array(endpointReportSchema).optional(),
  /** Each model that Winnow loaded itself. */
  models: z.array(modelReport),
});
