// Builds a stored custom model's `ModelDescription` from its config and tokenizer files.
import { z } from "zod";
import { type CustomModel, readStoredFile } from "../../files/model-store.ts";
import { contextOf } from "../formats/architectures.ts";
import { type Layout, parseLayout, parseTokens, type Texts, type Tokens } from "../formats/config-files.ts";
import { type ConvTemplate, convTemplate, type ModelDescription } from "../formats/model-config.ts";

const CHATML: ConvTemplate = {
  system_template: "<|im_start|>system\n{system_message}<|im_end|>\n",
  roles: { user: "<|im_start|>user", assistant: "<|im_start|>assistant" },
  role_content_sep: "\n",
  role_empty_sep: "\n",
  seps: ["<|im_end|>\n"],
  stop_str: ["<|im_end|>"],
};
const PLAIN_TURNS: ConvTemplate = {
  system_template: "{system_message}\n\n",
  roles: { user: "User", assistant: "Assistant" },
  seps: ["\n\n"],
};

export async function describeCustomModel(custom: CustomModel): Promise<ModelDescription & { layout: Layout }> {
  const texts: Texts = {};
  for (const [name, digest] of Object.entries(custom.texts)) {
    const file = await readStoredFile(digest);
    if (!file) throw missingFileError(custom, name);
    texts[name] = await file.text();
  }
  const [layout, tokens] = [parseLayout(texts), parseTokens(texts)];
  const context = layout.format === "mlc" ? layout.config.context_window_size : contextOf(layout.config);
  return {
    hash: custom.pin,
    chatConfig: {
      context_window_size: z.int().safeParse(context).data,
      sliding_window_size: z.int().safeParse(layout.config.sliding_window_size).data,
      conv_template: chooseConvTemplate(layout, tokens),
    },
    manifest: { records: Object.entries(custom.weights).map(([dataPath, { size }]) => ({ dataPath, nbytes: size })) },
    tokenizerFile: tokens.tokenizerFile,
    tokenizerConfig: tokens.tokenizerConfig,
    mlcConfig: layout.format === "mlc" ? layout.config : undefined,
    layout,
  };
}

export function missingFileError({ name }: CustomModel, file: string): Error {
  return new Error(`This browser no longer has ${file} of ${name}. Delete the model, and load it again.`);
}

/** The fallback for a model with no chat template. It also supplies every model's stop tokens. */
function chooseConvTemplate({ config }: Layout, { tokenizerFile, stopIds }: Tokens): ConvTemplate {
  const given = convTemplate.safeParse(config.conv_template).data;
  const knowsChatMl = tokenizerFile.added_tokens.some(({ content }) => content === "<|im_start|>");
  // MLC's "LM" template has no roles and joins turns with nothing between, so it is not used.
  const turns = given?.roles.user ? given : knowsChatMl ? CHATML : PLAIN_TURNS;
  // MLC copies these ids from the model that the template was written for, where they may have meant something else.
  const named = [config.eos_token_id, given?.stop_token_ids].flat();
  const control = tokenizerFile.added_tokens.map(({ id }) => id).filter((id) => named.includes(id));
  return { ...turns, stop_token_ids: [...stopIds, ...control] };
}
