// The interface between the runner and any language model: requests, replies and `Model`.
export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export type Prompt =
  | {
      kind: "chat";
      messages: Message[];
      /** The start of the assistant's reply; empty for a turn that is only opened. */
      prefill: string;
    }
  | { kind: "plain"; text: string };

/** A prompt with more options than this has numbers for labels. */
export const MAX_LETTERS = 52;

/** Asks how likely each label is to come next. */
export interface LabelsRequest {
  kind: "labels";
  prompt: Prompt;
  /** Letters, numbers or Roman numerals. The opening bracket of a form such as "(A)" is the end of the prompt. */
  labels: string[];
}

/** Asks how likely each text is to come next, as a whole. */
export interface ContinuationsRequest {
  kind: "continuations";
  prompt: Prompt;
  /** Each includes the space that separates it from the prompt. */
  continuations: string[];
}

/** Asks the model to generate text, until a stop token, a stop string or `maxTokens`. */
export interface GenerateRequest {
  kind: "generate";
  prompt: Prompt;
  maxTokens: number;
  /** 0 always takes the likeliest token. */
  temperature: number;
  /** The same seed gives the same draws. */
  seed: string | number;
  stop: string[];
  /** Tokens that must still be free in the context after `maxTokens`, for what is to be asked next. */
  reserve: number;
}

export type Request = LabelsRequest | ContinuationsRequest | GenerateRequest;

/** What the model really computed, as opposed to what it was asked. */
export interface Work {
  computedTokens: number;
  passes: number;
  seconds: number;
}

interface Computed {
  /** Without any continuations. */
  promptTokens: number;
  work: Work;
  /** Set when the engine may have computed this answer wrongly. The answer is then flagged, and never cached. */
  unreliable?: true;
}

export interface LabelsAnswer extends Computed {
  kind: "labels";
  /**
   * Per label, the log of the probability, over the whole vocabulary, that the reply starts with this label and does not
   * go on to a longer label of the request.
   *
   * A label is spelled with or without a space before it, and its mass is the sum over both. A spelling's tokens are
   * those that it adds when it is tokenised together with the prompt. Its probability is the product of theirs, each
   * given the ones before: " 10" is often " ", "1" and "0". If there are more than 52 labels and the prompt ends
   * with a colon, only the spelling with a space counts.
   *
   * If those tokens are the start of other labels' tokens, the product is multiplied by 1 minus the summed probability of
   * the distinct tokens that come next in those labels. So among the labels 1 to 11, with a token for each digit, the
   * mass of 1 is P("1") × (1 − P("0" | "1") − P("1" | "1")). Nothing is taken off for text that is no label of the
   * request, such as 12, nor where the longer label starts with another token, as when "II" is one token.
   */
  logMasses: number[];
  /** Positions of labels that a server did not list. Their mass is an upper bound: the last listed token's. */
  unlisted?: number[];
}

export interface ContinuationScore {
  /** Summed over its tokens. */
  logProbability: number;
  tokens: number;
}

export interface ContinuationsAnswer extends Computed {
  kind: "continuations";
  scores: ContinuationScore[];
}

export const ENDINGS = ["stop-token", "stop-string", "max-tokens"] as const;

export interface Generated {
  /** Can be appended to the prompt unchanged. Excludes any stop string. */
  text: string;
  /** Includes the tokens of a stop string, but not a stop token. */
  tokens: number;
  ended: (typeof ENDINGS)[number];
  /** The generated token ids. Empty if the model does not report them. */
  ids: number[];
}

export interface GenerateAnswer extends Computed, Generated {
  kind: "generate";
}

export type Answer = LabelsAnswer | ContinuationsAnswer | GenerateAnswer;
export type AnswerTo<Asked extends Request> = Extract<Answer, { kind: Asked["kind"] }>;

export interface TooLong {
  kind: "too-long";
  /** Says by how much, and what to do. */
  message: string;
}

/** This prompt got no reply, as when a server's content filter rejects it. */
export interface Refused {
  kind: "refused";
  message: string;
  /** Set if the reason is that the model cannot read so many labels. */
  tooManyLabels?: true;
}

export type Reply = Answer | TooLong | Refused;

export function isAnswer(reply: Reply): reply is Answer {
  return reply.kind !== "too-long" && reply.kind !== "refused";
}

export interface Model {
  /** Part of the answer cache's key, so it must change with anything that could change a reply. */
  readonly identity: string;
  /** The limit on prompt plus generated tokens. Not part of `identity`, so changing it keeps the cache. */
  readonly context: number;
  /** Answers every request once, in whichever order is cheapest, giving each one's index. */
  answer(requests: readonly Request[], signal?: AbortSignal): AsyncIterable<[index: number, reply: Reply]>;
  /** Throws if the request's labels cannot be read from this model. Computes nothing. */
  checkLabels?(request: LabelsRequest): void;
  /** Clears any prefix cache, so that the next prompt is computed from its start. */
  forget?(): void;
  /** The exact text that the model sees, special tokens included. */
  render?(prompt: Prompt): string;
}
