// A prompt as the messages that one server can take.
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

  // A reply that cannot be begun is given as a whole turn, and its last line, which is the cue, as the user's.
  const cut = prefill.lastIndexOf("\n");
  const said: Message[] = cut > 0 ? [{ role: "assistant", content: prefill.slice(0, cut) }] : [];
  const cue: Message = { role: "user", content: prefill.slice(cut + 1) };
  return { kind: "chat", messages: joined([...turns, ...said, cue], "\n"), prefill: "" };
}

/** The server applies the template, so this is as much of a prompt as Winnow knows. */
export function asSent(prompt: Prompt, manner: Manner): string {
  return asMessages(prompt.kind === "chat" ? adapted(prompt, manner) : prompt);
}

/** Many templates refuse two turns of one role in a row. */
function joined(messages: readonly Message[], between: string): Message[] {
  const turns: Message[] = [];
  for (const { role, content } of messages) {
    const last = turns.at(-1);
    if (last?.role === role) last.content += between + content;
    else turns.push({ role, content });
  }
  return turns;
}
