import type { Prompt } from "./model.ts";

/** Renders a prompt as text when the model's chat template is unavailable. */
export function asMessages(prompt: Prompt): string {
  if (prompt.kind === "plain") return prompt.text;
  return [...prompt.messages, { role: "assistant", content: prompt.prefill }]
    .map(({ role, content }) => `[${role}]\n${content}`)
    .join("\n\n");
}
