// Implements `Model`: turns requests into token sequences for a scheduler, and their logits into replies.
import { at } from "../../../core/lists.ts";
import type {
  Answer,
  ContinuationsRequest,
  GenerateRequest,
  LabelsRequest,
  Model,
  Prompt,
  Reply,
  Request,
  TooLong,
} from "../../../core/model.ts";
import { inPrefixOrder } from "../../../core/prefix-order.ts";
import { contextNeeded } from "../../../core/context-needed.ts";
import { counted } from "../../../core/format-text.ts";
import { scoringWalks } from "./continuations.ts";
import { writingWalk } from "./generate.ts";
import type { Job, Scheduler, Walk } from "./scheduler.ts";
import { labelLogMasses } from "./logits.ts";
import type { PromptEncoder } from "../tokenizer/prompt-encoder.ts";
import type { Vocabulary } from "../tokenizer/vocabulary.ts";

export interface ModelParts {
  identity: string;
  encoder: PromptEncoder;
  vocabulary: Vocabulary;
  scheduler: Scheduler;
  /** The most tokens in one prompt and what follows it. */
  context: number;
  /** The largest context that the model could be given. */
  maxContext: number;
  /** Rejects if the GPU failed in any finished pass. Absent where there is no GPU. */
  confirmHealthy?: () => Promise<void>;
}

type Findings<Each = Answer> = Each extends Answer ? Omit<Each, "promptTokens" | "work" | "unreliable"> : never;

interface Encoded {
  /** The prompt. */
  ids: Int32Array;
  /** The context that the prompt and what follows it need. */
  needs: number;
  walks: Walk[];
  /** Call once the sequences are done. */
  findings: () => Findings;
}

export class WebLLMModel implements Model {
  readonly identity: string;
  readonly context: number;
  readonly #parts: ModelParts;
  #backwards = false;

  constructor(parts: ModelParts) {
    this.identity = parts.identity;
    this.context = parts.context;
    this.#parts = parts;
  }

  async *answer(requests: readonly Request[], signal?: AbortSignal): AsyncGenerator<[number, Reply]> {
    const { scheduler, context, confirmHealthy } = this.#parts;
    for await (const job of scheduler.run(this.#jobsFor(requests), signal)) {
      // A failing GPU can return plausible logits, so a reply is yielded only after its pass's health check.
      await confirmHealthy?.();
      const { index, ids, needs, findings, work, unreliable } = job;
      if (needs > context) yield [index, this.#tooLong(at(requests, index), ids.length, needs)];
      else yield [index, { ...findings(), promptTokens: ids.length, work, ...(unreliable && { unreliable }) }];
    }
  }

  checkLabels(request: LabelsRequest): void {
    this.#parts.encoder.encode(request);
  }

  forget(): void {
    this.#parts.scheduler.forget();
  }

  render(prompt: Prompt): string {
    return this.#parts.encoder.render(prompt);
  }

  /** Sorts by text, so that each request can be tokenised lazily, while the GPU computes the earlier requests. */
  *#jobsFor(requests: readonly Request[]): Generator<Encoded & Job & { index: number }> {
    const order = inPrefixOrder(requests);
    if (this.#backwards) order.reverse();
    // The direction alternates, so the next wave starts with the prefixes that are still cached.
    if (order.length > 0) this.#backwards = !this.#backwards;
    for (const index of order) {
      const encoded = this.#encode(at(requests, index));
      const walks = encoded.needs > this.context ? [] : encoded.walks;
      yield { ...encoded, index, walks, work: { computedTokens: 0, passes: 0, seconds: 0 } };
    }
  }

  #encode(request: Request): Encoded {
    switch (request.kind) {
      case "labels":
        return this.#encodeLabels(request);
      case "continuations":
        return this.#encodeContinuations(request);
      case "generate":
        return this.#encodeGeneration(request);
    }
  }

  #encodeLabels(request: LabelsRequest): Encoded {
    const { ids, labelIds } = this.#parts.encoder.encode(request);
    let logMasses: number[] = [];
    const read = (logits: Float32Array): void => void (logMasses = labelLogMasses(logits, labelIds));
    return {
      ids,
      needs: contextNeeded(request, ids.length),
      walks: [{ ids, readFrom: ids.length, most: ids.length, read }],
      findings: () => ({ kind: "labels", logMasses }),
    };
  }

  #encodeContinuations(request: ContinuationsRequest): Encoded {
    const { ids, continuations } = this.#parts.encoder.encodeContinuations(request);
    const lengths = continuations.map(({ length }) => length);
    const { walks, scores } = scoringWalks(ids, continuations);
    return {
      ids,
      needs: contextNeeded(request, ids.length, lengths),
      walks,
      findings: () => ({ kind: "continuations", scores }),
    };
  }

  #encodeGeneration(request: GenerateRequest): Encoded {
    const { encoder, vocabulary } = this.#parts;
    const ids = encoder.encodePrompt(request.prompt);
    const { walk, written } = writingWalk(ids, request, vocabulary);
    return {
      ids,
      needs: contextNeeded(request, ids.length),
      walks: request.maxTokens > 0 ? [walk] : [],
      findings: () => ({ kind: "generate", ...written() }),
    };
  }

  #tooLong({ kind }: Request, tokens: number, needs: number): TooLong {
    const { context, maxContext } = this.#parts;
    const more = needs > tokens ? `, what follows it needs ${(needs - tokens).toLocaleString("en-US")} more` : "";
    const shorter = kind === "generate" ? " or a lower maxTokens" : "";
    const remedy =
      needs <= maxContext
        ? `raise the context (--context), which can go up to ${counted(maxContext, "token")}`
        : `a model with a longer context than this one's ${counted(maxContext, "token")}`;
    return {
      kind: "too-long",
      message:
        `The prompt is too long: it has ${counted(tokens, "token")}${more}, and the context holds ` +
        `${context.toLocaleString("en-US")}. Use fewer examples (--shots)${shorter}, or ${remedy}.`,
    };
  }
}
