// Loads a model's tokenizer and chat template without its weights, for estimates.
import type { ModelEntry } from "../../catalogue/model-entry.ts";
import type { TokenCounter } from "../../engine.ts";
import type { ModelDescription } from "../model-files.ts";
import { contextsOf } from "../runtime/context-limit.ts";
import { type ChatTemplate, chooseChatTemplate } from "./chat-template.ts";
import { PromptEncoder } from "./prompt-encoder.ts";
import { createTokenizer, type RawTokenizer, type Tokenizer } from "./tokenizer.ts";

interface Library {
  Tokenizer: { fromJSON: (json: ArrayBuffer) => Promise<RawTokenizer> };
}

export interface TextTools {
  tokenizer: Tokenizer;
  template: ChatTemplate;
}

export async function loadCounter(
  entry: ModelEntry,
  files: ModelDescription,
  wantedContext: number,
): Promise<TokenCounter> {
  const { tokenizer, template } = await loadTextTools(files);
  const { context } = contextsOf(entry, files.chatConfig, wantedContext);
  return { encoder: new PromptEncoder(tokenizer, template), context };
}

export async function loadTextTools(files: ModelDescription): Promise<TextTools> {
  // WebLLM bundles this library but does not export it. It assigns itself to a global, unless a bundler wraps it.
  const loaded: Partial<Library> = await import("@mlc-ai/web-tokenizers");
  const { Tokenizer: library } = { ...(globalThis as unknown as { tokenizers: Library }).tokenizers, ...loaded };
  const { tokenizerFile, tokenizerConfig, chatConfig } = files;
  const tokenizer = await createTokenizer(tokenizerFile, tokenizerConfig, (json) => library.fromJSON(json));
  const template = chooseChatTemplate(tokenizerConfig, chatConfig.conv_template, (id) => tokenizer.spell(id));
  return { tokenizer, template };
}
