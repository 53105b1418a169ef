import type { Prompt } from "../../../core/model.ts";
import { chooseChatTemplate } from "./chat-template.ts";
import type { ModelDescription } from "../model-files.ts";
import { PromptEncoder } from "./prompt-encoder.ts";
import { createTokenizer, type RawTokenizer } from "./tokenizer.ts";

/** Renders prompts as the loaded model would, from its config and tokenizer files alone. */
export async function createRenderer(
  files: Pick<ModelDescription, "tokenizerFile" | "tokenizerConfig" | "chatConfig">,
): Promise<(prompt: Prompt) => string> {
  const tokenizer = await createTokenizer(files.tokenizerFile, files.tokenizerConfig, withoutIds);
  const template = chooseChatTemplate(files.tokenizerConfig, files.chatConfig.conv_template, (id) =>
    tokenizer.spell(id),
  );
  const encoder = new PromptEncoder(tokenizer, template);
  return (prompt) => encoder.render(prompt);
}

/** Rendering needs no token ids, so the tokenizer's WebAssembly is not loaded. */
function withoutIds(): Promise<RawTokenizer> {
  const refuse = (): never => {
    throw new Error("This tokenizer only spells prompts.");
  };
  return Promise.resolve({ encode: refuse, decode: refuse, dispose: () => undefined });
}
