import type { Prompt } from "../../../core/model.ts";
import { chooseChatTemplate } from "./chat-template.ts";
import type { ModelDescription } from "../model-files.ts";
import { PromptEncoder } from "./prompt-encoder.ts";
import { createTokenizer, type RawTokenizer } from "./tokenizer.ts";

/** Spells prompts as the loaded model would, from its small files alone. */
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

/** Text needs no token ids, and so none of the WebAssembly that finds them. */
function withoutIds(): Promise<RawTokenizer> {
  const refuse = (): never => {
    throw new Error("This tokenizer only spells prompts.");
  };
  return Promise.resolve({ encode: refuse, decode: refuse, dispose: () => undefined });
}
