import type { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { at, sum } from "../../core/lists.ts";
import type {
  ContinuationScore,
  ContinuationsRequest,
  GenerateRequest,
  LabelsRequest,
  Model,
  Prompt,
  Reply,
  Request,
  Work,
} from "../../core/model.ts";
import { inPrefixOrder } from "../../core/prefix-order.ts";
import { numericSeed } from "../numeric-seed.ts";
import { CHARACTERS_PER_TOKEN } from "../approximate-tokenizer.ts";
import { type Completion, completion } from "../completions/completion.ts";
import { checkReadableLabels, refuseManyLabels } from "../servers/readable-labels.ts";
import { readGenerated, readLabels } from "../completions/replies.ts";
import type { Dialect, EndpointReport } from "../report.ts";
import { renderAsSent } from "./adapt-messages.ts";
import type { Client } from "./client.ts";
import { mapConcurrently } from "./concurrency.ts";
import { describeFailure, EndpointError, isFiltered, isTooLong } from "./errors.ts";
import { echoesPrompt } from "./probe.ts";
import { type CompletionParams, buildRequest } from "./request-bodies.ts";
import { createReuseEstimate } from "./reuse-estimate.ts";
import { THINKING_TOKENS, withoutThinking } from "./thinking.ts";
import { createDetokenizer } from "./token-ids.ts";

/** A word is at least one token, so a server that counts far fewer has truncated the prompt. */
const MIN_TOKENS_PER_WORD = 0.75;
const TOO_LONG_ADVICE = "Use fewer examples or options, or give the server a longer context.";
const FILTERED = "content_filter";

/** Requires a list of top tokens, unless the model ended its reply at once and so has no token. */
const withTop = completion.refine(({ top, text, finish }) => top.length > 0 || (text === "" && finish !== "length"));
const withEcho = completion.refine(echoesPrompt);

export interface EndpointParts {
  identity: string;
  client: Client;
  /** The server's name for the model. */
  model: string;
  report: EndpointReport;
  concurrency: number;
  /** The server does not say how many tokens it reused, so that is estimated. */
  hidesReuse?: boolean;
}

/** One prompt cannot be answered. It becomes that prompt's reply, and the run continues. */
class NoAnswer extends Error {
  readonly kind: "too-long" | "refused";

  constructor(kind: NoAnswer["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** A model that an OpenAI-compatible server runs. */
export class EndpointModel implements Model {
  readonly identity: string;
  readonly context: number;
  readonly #parts: EndpointParts;
  readonly #detokenize: ReturnType<typeof createDetokenizer>;
  readonly #estimateReuse: ReturnType<typeof createReuseEstimate> | undefined;

  constructor(parts: EndpointParts) {
    this.identity = parts.identity;
    this.context = parts.report.context ?? Infinity;
    this.#parts = parts;
    this.#detokenize = createDetokenizer(parts.client, parts.model);
    this.#estimateReuse = parts.hidesReuse ? createReuseEstimate() : undefined;
  }

  /** Prompts that share a prefix are sent together, while the server still has the prefix cached. */
  answer(requests: readonly Request[], signal?: AbortSignal): AsyncIterable<[number, Reply]> {
    const answerOne = async (index: number, ended: AbortSignal): Promise<[number, Reply]> => {
      const request = at(requests, index);
      return [index, refuseManyLabels(request) ?? (await this.#reply(request, ended).catch(asReply))];
    };
    return mapConcurrently(inPrefixOrder(requests), this.#parts.concurrency, answerOne, signal);
  }

  checkLabels(request: LabelsRequest): void {
    checkReadableLabels(request);
    const { name, prefill } = this.#parts.report;
    if (!this.#thinksFirst(request.prompt)) return;
    throw new InputError(
      `${name} thinks before it replies, and the server cannot turn that off, so its first token is never a label. ` +
        `Use ${prefill ? "the prefill layout (--layout prefill), or " : ""}the text reading (--reading text).`,
    );
  }

  render(prompt: Prompt): string {
    return renderAsSent(prompt, this.#parts.report);
  }

  #reply(request: Request, signal: AbortSignal): Promise<Reply> {
    switch (request.kind) {
      case "labels":
        return this.#labels(request, signal);
      case "continuations":
        return this.#continuations(request, signal);
      case "generate":
        return this.#generate(request, signal);
    }
  }

  async #labels({ prompt, labels }: LabelsRequest, signal: AbortSignal): Promise<Reply> {
    const top = this.#dialectFor(prompt).asked;
    const { reply, ...cost } = await this.#ask({ prompt, maxTokens: 1, top }, withTop, signal);
    return { kind: "labels", ...readLabels(await this.#detokenize(reply.top, signal), labels), ...cost };
  }

  /** As in lm-evaluation-harness, a continuation's tokens are those beyond the prompt's own count. */
  async #continuations({ prompt, continuations }: ContinuationsRequest, signal: AbortSignal): Promise<Reply> {
    const { promptTokens, work } = await this.#ask({ prompt, maxTokens: 1 }, completion, signal);
    const scores: ContinuationScore[] = [];
    for (const continuation of continuations) {
      const whole: Prompt = { kind: "plain", text: this.render(prompt) + continuation };
      const asked = await this.#ask({ prompt: whole, maxTokens: 1, top: 1, echo: true }, withEcho, signal);
      const own = asked.reply.logProbabilities.slice(promptTokens, asked.promptTokens);
      if (own.length === 0) throw new NoAnswer("refused", "The server finds no token in one of the options.");
      scores.push({ logProbability: sum(own.map(Number)), tokens: own.length });
      work.computedTokens += asked.work.computedTokens;
      work.seconds += asked.work.seconds;
    }
    return { kind: "continuations", scores, promptTokens, work };
  }

  async #generate(request: GenerateRequest, signal: AbortSignal): Promise<Reply> {
    const { prompt, maxTokens, reserve } = request;
    const { repeatsPrefill, countsTokens } = this.#parts.report;
    const seed = numericSeed(request.seed);
    const thinks = this.#thinksFirst(prompt);
    const limit = maxTokens + (thinks ? Math.min(THINKING_TOKENS, Math.floor(this.context / 2)) : 0);
    const { reply, ...cost } = await this.#ask({ ...request, seed, maxTokens: limit }, completion, signal);
    if (thinks) reply.text = withoutThinking(reply.text);
    // Counts differ by one from server to server.
    const ranOut = countsTokens && reply.finish === "length" && (reply.tokens.written ?? maxTokens) < maxTokens - 1;
    if (ranOut || (countsTokens && cost.promptTokens + maxTokens + reserve > this.context)) {
      throw new NoAnswer(
        "too-long",
        `The server's context has no room for a reply of ${maxTokens} tokens. ${TOO_LONG_ADVICE}`,
      );
    }
    const repeated = repeatsPrefill && prompt.kind === "chat" ? prompt.prefill : "";
    return { kind: "generate", ...readGenerated(reply, request, repeated), ...cost };
  }

  async #ask(
    params: CompletionParams,
    shape: z.ZodType<Completion>,
    signal: AbortSignal,
  ): Promise<{ reply: Completion; promptTokens: number; work: Work }> {
    const { client, model, report } = this.#parts;
    const request = buildRequest(params, { ...report, ...this.#dialectFor(params.prompt), model });
    const began = performance.now();
    const reply = await client.call({ ...request, reply: shape, signal });
    const seconds = (performance.now() - began) / 1000;
    if (report.answersAs !== null && (reply.model ?? report.answersAs) !== report.answersAs) {
      throw new Error(`${client.endpoint} began the run with ${report.answersAs}, but now answers as ${reply.model}.`);
    }
    if (reply.finish === FILTERED) throw new NoAnswer("refused", "The server's content filter withheld the reply.");

    const text = this.render(params.prompt);
    const { prompt, cached, written = 1 } = report.countsTokens ? reply.tokens : {};
    if (prompt !== undefined && prompt < MIN_TOKENS_PER_WORD * (text.match(/\S+/g)?.length ?? 0)) {
      throw new NoAnswer("too-long", `The server cut a prompt to ${prompt} tokens. ${TOO_LONG_ADVICE}`);
    }
    const promptTokens = prompt ?? Math.ceil(text.length / CHARACTERS_PER_TOKEN);
    const reused = cached ?? this.#estimateReuse?.(params.prompt, promptTokens, reply.text) ?? 0;
    // The last token is only predicted. The server's passes are not known.
    const computedTokens = Math.max(0, promptTokens - reused) + Math.max(0, written - 1);
    return { reply, promptTokens, work: { computedTokens, passes: 0, seconds } };
  }

  /** A model that goes on from a begun reply is past the place for thinking. */
  #thinksFirst(prompt: Prompt): boolean {
    const { chat, prefill } = this.#parts.report;
    return prompt.kind === "chat" && chat?.thinks === true && (prompt.prefill === "" || prefill === null);
  }

  #dialectFor({ kind }: Prompt): Dialect {
    const { endpoint, [kind]: dialect } = this.#parts.report;
    if (!dialect) throw new Error(`${endpoint} takes no ${kind} prompts.`);
    return dialect;
  }
}

/** Only an error caused by the prompt becomes a reply. Any other ends the run, so it never counts as a wrong answer. */
function asReply(error: unknown): Reply {
  if (error instanceof NoAnswer) return { kind: error.kind, message: error.message };
  if (!(error instanceof EndpointError)) throw error;
  const message = `The server refused a prompt (${describeFailure(error.failure)}).`;
  if (isTooLong(error.failure)) return { kind: "too-long", message: `${message} ${TOO_LONG_ADVICE}` };
  if (isFiltered(error.failure)) return { kind: "refused", message };
  throw error;
}
