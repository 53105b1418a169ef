import type { Prompt } from "./model.ts";

/** Stands in for a chat template that cannot be had. */
export function asMessages(prompt: Prompt): string {
  if (prompt.kind === "plain") return prompt.text;
  return [...prompt.messages, { role: "assistant", content: prompt.prefill }]
    .map(({ role, content }) => `[${role}]\n${content}`)
    .join("\n\n");
}
