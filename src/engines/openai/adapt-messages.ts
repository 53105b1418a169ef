// Rewrites a chat prompt for a server that lacks a system role or prefill.
import { asMessages } from "../../core/messages-as-text.ts";
import type { Message, Prompt } from "../../core/model.ts";
import type { Abilities } from "../report.ts";

type Chat = Extract<Prompt, { kind: "chat" }>;
export type Manner = Pick<Abilities, "systemRole" | "prefill">;

export function adapted({ messages, prefill }: Chat, manner: Manner): Chat {
  const [first, ...rest] = messages;
  const turns =
    first?.role === "system" && !manner.systemRole ? joined([{ ...first, role: "user" }, ...rest], "\n\n") : messages;
  if (prefill === "" || manner.prefill !== null) return { kind: "chat", messages: turns, prefill };

  // Without prefill, the prefill becomes a whole assistant turn, and its last line, the cue, becomes a user turn.
  const cut = prefill.lastIndexOf("\n");
  const said: Message[] = cut > 0 ? [{ role: "assistant", content: prefill.slice(0, cut) }] : [];
  const cue: Message = { role: "user", content: prefill.slice(cut + 1) };
  return { kind: "chat", messages: joined([...turns, ...said, cue], "\n"), prefill: "" };
}

/** The prompt as sent. The server applies the chat template, so Winnow never sees the final text. */
export function asSent(prompt: Prompt, manner: Manner): string {
  return asMessages(prompt.kind === "chat" ? adapted(prompt, manner) : prompt);
}

/** Merges consecutive turns of one role, which many templates reject. */
function joined(messages: readonly Message[], between: string): Message[] {
  const turns: Message[] = [];
  for (const { role, content } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.content += between + content;
    else turns.push({ role, content });
  }
  return turns;
}
