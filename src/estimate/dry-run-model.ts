import { contextNeeded } from "../core/context-needed.ts";
import { at, sum, times } from "../core/lists.ts";
import type { Answer, Model, Prompt, Reply, Request } from "../core/model.ts";
import { seededRandom } from "../core/random.ts";
import { concatenate } from "../core/token-ids.ts";
import type { TokenCounter } from "../engines/engine.ts";
import { TokenTrie } from "./token-trie.ts";

/** A `sure` model ends EoT at once and writes little. An `unsure` model takes every round and token allowed. */
export type Scenario = "sure" | "unsure";

const SHORT_REPLY = 32;
const FILLER = " a";

/** A fake model that counts the tokens that the real model would compute. Its replies are never stored. */
export class DryRunModel implements Model {
  readonly identity = "dry-run";
  readonly context: number;
  /** Computed tokens that precede the question. They are computed once, not once per question. */
  exampleTokens = 0;
  readonly #encoder: TokenCounter["encoder"];
  readonly #scenario: Scenario;
  readonly #reuse: boolean;
  /** Models prefix reuse. The engine computes within a few percent of the trie's size. */
  #trie = new TokenTrie();

  constructor({ encoder, context }: TokenCounter, scenario: Scenario, reuse: boolean) {
    this.context = context;
    this.#encoder = encoder;
    this.#scenario = scenario;
    this.#reuse = reuse;
  }

  // eslint-disable-next-line @typescript-eslint/require-await -- A model's replies are asynchronous.
  async *answer(requests: readonly Request[]): AsyncGenerator<[number, Reply]> {
    for (const [index, request] of requests.entries())
      yield [index, this.#reply(request, this.#encoder.encodePrompt(request.prompt))];
  }

  forget(): void {
    this.#trie = new TokenTrie();
  }

  render(prompt: Prompt): string {
    return this.#encoder.render(prompt);
  }

  #reply(request: Request, ids: Int32Array): Reply {
    const lengths =
      request.kind === "continuations" ? request.continuations.map((text) => this.#encode(text).length) : [];
    if (contextNeeded(request, ids.length, lengths) > this.context) return { kind: "too-long", message: "" };

    const reused = this.#reuse ? Math.min(this.#trie.add(ids), ids.length - 1) : 0;
    if (this.#reuse)
      this.exampleTokens += Math.max(0, ids.length - this.#encode(lastQuestion(request.prompt)).length - reused);
    const random = seededRandom(JSON.stringify([request.kind === "generate" && request.seed, ids.length, sum(ids)]));
    const scores = (count: number): number[] => {
      const leader = random.below(count);
      return times(count, (index) => (this.#scenario === "sure" && index !== leader ? -20 : -random.below(1000) / 1e6));
    };
    const costWith = (more: number): Pick<Answer, "promptTokens" | "work"> => {
      return { promptTokens: ids.length, work: { computedTokens: ids.length - reused + more, passes: 0, seconds: 0 } };
    };

    switch (request.kind) {
      case "labels":
        return { kind: "labels", logMasses: scores(request.labels.length), ...costWith(0) };
      case "continuations": {
        const found = scores(lengths.length).map((logProbability, i) => ({ logProbability, tokens: at(lengths, i) }));
        return { kind: "continuations", scores: found, ...costWith(sum(lengths) - lengths.length) };
      }
      case "generate": {
        const tokens = this.#scenario === "sure" ? Math.min(SHORT_REPLY, request.maxTokens) : request.maxTokens;
        // The line parses both as a label and as an open answer, and differs between samples. A chain of thought (which
        // has `reserve`) must name no label, or it could not be kept as a worked example.
        const opening = `${request.reserve > 0 ? "" : " A."} ${this.#scenario === "sure" ? 0 : random.below(1000)}\n`;
        const room = Math.max(0, tokens - this.#encode(opening).length);
        const text =
          opening + FILLER.repeat(room / (this.#encode(FILLER.repeat(2)).length - this.#encode(FILLER).length));
        // Only short replies are reused: long chains outgrow the cache, and are computed again to read their labels.
        if (this.#scenario === "sure") this.#trie.add(concatenate(ids, this.#encode(text)));
        return { kind: "generate", text, tokens, ended: "stop-token", ids: [], ...costWith(tokens - 1) };
      }
    }
  }

  #encode(text: string): Int32Array {
    const { length } = this.#encoder.encodePrompt({ kind: "plain", text: "" });
    return this.#encoder.encodePrompt({ kind: "plain", text }).subarray(length);
  }
}

function lastQuestion(prompt: Prompt): string {
  if (prompt.kind === "chat") return (prompt.messages.at(-1)?.content ?? "") + prompt.prefill;
  return prompt.text.slice(Math.max(0, prompt.text.lastIndexOf("\n\nQuestion: ")));
}
