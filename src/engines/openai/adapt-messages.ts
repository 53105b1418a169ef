// Rewrites a chat prompt for a server that lacks a system role or prefill.
import { asMessages } from "../../core/messages-as-text.ts";
import type { Message, Prompt } from "../../core/model.ts";
import type { Abilities } from "../report.ts";

type Chat = Extract<Prompt, { kind: "chat" }>;
export type ChatSupport = Pick<Abilities, "systemRole" | "prefill">;

export function adaptChat({ messages, prefill }: Chat, support: ChatSupport): Chat {
  const [first, ...rest] = messages;
  const turns =
    first?.role === "system" && !support.systemRole
      ? mergeTurns([{ ...first, role: "user" }, ...rest], "\n\n")
      : messages;
  if (prefill === "" || support.prefill !== null) return { kind: "chat", messages: turns, prefill };

  // Without prefill, the prefill becomes a whole assistant turn, and its last line, the cue, becomes a user turn.
  const cut = prefill.lastIndexOf("\n");
  const said: Message[] = cut > 0 ? [{ role: "assistant", content: prefill.slice(0, cut) }] : [];
  const cue: Message = { role: "user", content: prefill.slice(cut + 1) };
  return { kind: "chat", messages: mergeTurns([...turns, ...said, cue], "\n"), prefill: "" };
}

/** The prompt as sent. The server applies the chat template, so Winnow never sees the final text. */
export function renderAsSent(prompt: Prompt, support: ChatSupport): string {
  return asMessages(prompt.kind === "chat" ? adaptChat(prompt, support) : prompt);
}

/** Merges consecutive turns of one role, which many templates reject. */
function mergeTurns(messages: readonly Message[], between: string): Message[] {
  const turns: Message[] = [];
  for (const { role, content } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.content += between + content;
    else turns.push({ role, content });
  }
  return turns;
}
