import { InputError } from "../../../core/errors.ts";
import { at, getOrMake } from "../../../core/lists.ts";
import type { ContinuationsRequest, LabelsRequest, Prompt } from "../../../core/model.ts";
import { commonPrefixLength, concatenate } from "../../../core/token-ids.ts";
import type { ChatTemplate } from "./chat-template.ts";
import { PrefixTokenizer } from "./prefix-tokenizer.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** A label can be spelled with or without a space before it. */
const LABEL_PREFIXES = ["", " "];
/** How a label is tokenised depends only on the end of the prompt, so the result is cached by this many last tokens. */
const ENDING_TOKENS = 3;

export interface EncodedLabels {
  ids: Int32Array;
  /** Per label, the distinct ids of its spellings. */
  labelIds: number[][];
}

/** Turns requests made of text into token ids. */
export class PromptEncoder {
  readonly #tokenizer: Tokenizer;
  readonly #bodies: PrefixTokenizer;
  readonly #template: ChatTemplate;
  /** By prompt ending and spelled label: the one token that it adds, if it adds just one. */
  readonly #addedTokens = new Map<string, number[]>();

  constructor(tokenizer: Tokenizer, template: ChatTemplate) {
    this.#tokenizer = tokenizer;
    this.#bodies = new PrefixTokenizer((text) => tokenizer.encode(text));
    this.#template = template;
  }

  render(prompt: Prompt): string {
    return this.#leadingTokens(prompt) + this.#tokenizer.unescape(this.#body(prompt));
  }

  encodePrompt(prompt: Prompt): Int32Array {
    return this.#withLeadingTokens(prompt, this.#bodies.encode(this.#body(prompt)));
  }

  /** As in lm-evaluation-harness, a continuation is encoded with the context, and the context's ids are sliced off. */
  encodeContinuations({ prompt, continuations }: ContinuationsRequest): {
    ids: Int32Array;
    continuations: Int32Array[];
  } {
    const body = this.#body(prompt);
    // Trailing whitespace belongs to the continuation's first token.
    const ids = this.#bodies.encode(body.trimEnd());
    return {
      ids: this.#withLeadingTokens(prompt, ids),
      continuations: continuations.map((text) =>
        this.#bodies.encode(body + this.#tokenizer.escape(text)).slice(ids.length),
      ),
    };
  }

  encode({ prompt, labels }: LabelsRequest): EncodedLabels {
    const body = this.#body(prompt);
    const ids = this.#bodies.encode(body);
    const spellings = LABEL_PREFIXES.map((space) =>
      labels.flatMap((label) => this.#addedToken(body, ids, space + label)),
    );
    // A spelling that worked for only some labels would favour them.
    const usable = spellings.filter((tokens) => tokens.length === labels.length);
    if (usable.length === 0) {
      throw new InputError(
        `This model's tokenizer has no one-token spelling of the labels ${labels.join(" ")} at the end of this prompt, ` +
          "so their probabilities cannot be read. Try another layout, fewer options or another model.",
      );
    }
    return {
      ids: this.#withLeadingTokens(prompt, ids),
      labelIds: labels.map((_, index) => [...new Set(usable.map((tokens) => at(tokens, index)))]),
    };
  }

  /** The special tokens are encoded apart, as some tokenizers add a word-start marker only at the start of input. */
  #withLeadingTokens(prompt: Prompt, body: Int32Array): Int32Array {
    return concatenate(this.#tokenizer.encode(this.#leadingTokens(prompt)), body);
  }

  /** A chat template emits its own special tokens. */
  #leadingTokens(prompt: Prompt): string {
    return prompt.kind === "plain" ? this.#tokenizer.leadingTokens : "";
  }

  #body(prompt: Prompt): string {
    if (prompt.kind === "plain") return this.#tokenizer.escape(prompt.text);
    const messages = prompt.messages.map(({ role, content }) => ({ role, content: this.#tokenizer.escape(content) }));
    return this.#template.render(messages, this.#tokenizer.escape(prompt.prefill));
  }

  #addedToken(body: string, ids: Int32Array, spelled: string): number[] {
    return getOrMake(this.#addedTokens, `${ids.subarray(-ENDING_TOKENS).join()}|${spelled}`, () => {
      const longer = this.#bodies.encode(body + spelled);
      const addsOne = longer.length === ids.length + 1 && commonPrefixLength(longer, ids) === ids.length;
      return addsOne ? [at(longer, ids.length)] : [];
    });
  }
}
