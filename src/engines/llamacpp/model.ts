// Implements `Model` on llama.cpp, which keeps the last prompt's KV cache and computes only what a prompt adds to it.
import { contextNeeded } from "../../core/context-needed.ts";
import { messageOf } from "../../core/errors.ts";
import { at } from "../../core/lists.ts";
import type { Generated, GenerateRequest, LabelsRequest, Model, Prompt, Reply, Request } from "../../core/model.ts";
import { inPrefixOrder } from "../../core/prefix-order.ts";
import { numericSeed } from "../numeric-seed.ts";
import { type ContextLimits, tooLong } from "../too-long.ts";
import { ANY_TEXT, type Backend, UndecodableReply } from "./backends/backend.ts";
import { type Ask, findSpellings, readLogMasses, type Spellings } from "./labels.ts";
import type { PromptWriter } from "./prompt-writer.ts";

/** How a label is tokenised depends only on the end of the prompt, so the result is cached by this many characters. */
const ENDING_LENGTH = 16;
/** llama.cpp's two refusals of a prompt that does not fit. */
const DOES_NOT_FIT = /\((\d+) tokens\) (?:exceeds|is larger)/;

export interface ModelParts extends ContextLimits {
  identity: string;
  backend: Backend;
  writer: PromptWriter;
  /** Whether llama.cpp puts the model's first token before every prompt. */
  addsBos: boolean;
  /** False computes every prompt whole. */
  reuse: boolean;
}

export class LlamaCppModel implements Model {
  readonly identity: string;
  readonly context: number;
  readonly #parts: ModelParts;
  readonly #spellings = new Map<string, Spellings>();
  #backwards = false;
  #mayReuse = false;

  constructor(parts: ModelParts) {
    this.identity = parts.identity;
    this.context = parts.context;
    this.#parts = parts;
  }

  async *answer(requests: readonly Request[], signal?: AbortSignal): AsyncGenerator<[number, Reply]> {
    const order = inPrefixOrder(requests);
    if (this.#backwards) order.reverse();
    // The direction alternates, so the next wave starts with the prefix that is still cached.
    if (order.length > 0) this.#backwards = !this.#backwards;
    for (const index of order) yield [index, await this.#reply(at(requests, index), signal)];
  }

  forget(): void {
    this.#mayReuse = false;
  }

  render(prompt: Prompt): string {
    return this.#parts.writer.render(prompt);
  }

  async #reply(request: Request, signal?: AbortSignal): Promise<Reply> {
    const { backend, writer, addsBos, reuse } = this.#parts;
    if (request.kind === "continuations") throw new Error("llama.cpp does not score a prompt's own tokens.");
    if (!reuse) this.forget();
    const text = writer.write(request.prompt, addsBos);
    const work = { computedTokens: 0, passes: 0, seconds: 0 };
    let promptTokens = 0;
    const ask: Ask = async (fields, added = "") => {
      const began = performance.now();
      const reply = await backend.complete({ ...fields, prompt: text + added, cache_prompt: this.#mayReuse }, signal);
      this.#mayReuse = true;
      promptTokens ||= reply.tokens_evaluated;
      // The last token is only predicted.
      work.computedTokens += reply.timings.prompt_n + reply.tokens_predicted - 1;
      work.passes += reply.tokens_predicted;
      work.seconds += (performance.now() - began) / 1000;
      return reply;
    };

    try {
      const answer =
        request.kind === "labels"
          ? { kind: request.kind, logMasses: await this.#readLabels(request, text, ask) }
          : { kind: request.kind, ...(await generate(request, ask)) };
      if (contextNeeded(request, promptTokens) <= this.context) return { ...answer, promptTokens, work };
    } catch (error) {
      if (error instanceof UndecodableReply)
        return {
          kind: "refused",
          message: "The model went on with bytes that are no text, which llama.cpp cannot report in a browser.",
        };
      promptTokens = Number(DOES_NOT_FIT.exec(messageOf(error))?.[1]);
      if (!promptTokens) throw error;
    }
    return tooLong(
      request,
      promptTokens,
      Math.max(contextNeeded(request, promptTokens), this.context + 1),
      this.#parts,
    );
  }

  async #readLabels({ labels }: LabelsRequest, text: string, ask: Ask): Promise<number[]> {
    const ending = this.#parts.writer.afterControlTokens(text).slice(-ENDING_LENGTH).toWellFormed();
    const key = JSON.stringify([ending, labels]);
    const known = this.#spellings.get(key);
    const [spellings, listed] = known ? [known] : await findSpellings(ask, ending, labels);
    this.#spellings.set(key, spellings);
    return readLogMasses(ask, spellings, listed);
  }
}

async function generate({ maxTokens, temperature, seed, stop }: GenerateRequest, ask: Ask): Promise<Generated> {
  const { content, tokens, tokens_predicted, stop_type } = await ask({
    // llama.cpp writes one token even if it is asked for none.
    n_predict: Math.max(1, maxTokens),
    samplers: ["temperature"],
    temperature,
    seed: numericSeed(seed),
    stop,
    // A model can write bytes that are not UTF-8, on which wllama fails.
    grammar: `root ::= ${ANY_TEXT}`,
    return_tokens: true,
  });
  if (maxTokens === 0) return { text: "", tokens: 0, ended: "max-tokens", ids: [] };
  const ended = stop_type === "eos" ? "stop-token" : stop_type === "word" ? "stop-string" : "max-tokens";
  const count = ended === "stop-token" ? tokens_predicted - 1 : tokens_predicted;
  // wllama does not report a token that is only part of a character.
  const ids = tokens.length === tokens_predicted ? tokens.slice(0, count) : [];
  return { text: content.replace(/\uFFFD+$/, ""), tokens: count, ended, ids };
}
