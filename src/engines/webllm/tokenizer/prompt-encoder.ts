import { getOrMake } from "../../../core/lists.ts";
import type { ContinuationsRequest, LabelsRequest, Prompt } from "../../../core/model.ts";
import { commonPrefixLength, concatenate } from "../../../core/token-ids.ts";
import { chooseSpellings } from "../../label-spellings.ts";
import type { ChatTemplate } from "../../templates/chat-template.ts";
import { PrefixTokenizer } from "./prefix-tokenizer.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** How a label is tokenised depends only on the end of the prompt, so the result is cached by this many last tokens. */
const ENDING_TOKENS = 3;

export interface EncodedLabels {
  ids: Int32Array;
  /** Per label, the tokens of each of its distinct spellings. */
  spellings: Int32Array[][];
}

/** Turns requests made of text into token ids. */
export class PromptEncoder {
  readonly #tokenizer: Tokenizer;
  readonly #bodies: PrefixTokenizer;
  readonly #template: ChatTemplate;
  /** By prompt ending and spelled label: the tokens that it adds. Empty if it changes the prompt's own tokens. */
  readonly #addedTokens = new Map<string, Int32Array>();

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
    const spellings = chooseSpellings(labels, body, (spelled) => this.#added(body, ids, spelled));
    return { ids: this.#withLeadingTokens(prompt, ids), spellings };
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

  #added(body: string, ids: Int32Array, spelled: string): Int32Array {
    return getOrMake(this.#addedTokens, `${ids.subarray(-ENDING_TOKENS).join()}|${spelled}`, () => {
      const longer = this.#bodies.encode(body + spelled);
      return commonPrefixLength(longer, ids) === ids.length ? longer.slice(ids.length) : new Int32Array();
    });
  }
}
