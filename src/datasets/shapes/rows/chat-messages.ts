// Records that hold a chat: a list of messages, each with a role and a text.
import { textOf, type Value } from "../cells/values.ts";
import { normaliseName } from "../columns/known-names.ts";

const FIELD_OF_ROLE = new Map([
  ...["user", "human"].map((role) => [role, "question"] as const),
  ...["assistant", "gpt", "model"].map((role) => [role, "answer"] as const),
  ...["system", "developer"].map((role) => [role, "system"] as const),
]);

/** The last exchange, as the fields `question` and `answer`. Earlier exchanges are examples. Null if not a chat. */
export function chatFields(value: Value): Map<string, Value> | null {
  if (!Array.isArray(value) || !fieldOf(value[0])) return null;
  const fields = new Map<string, string>();
  for (const message of value) {
    const field = fieldOf(message);
    if (!field || !(message instanceof Map)) return null;
    // OpenAI's evals give their examples as system messages with these names.
    if (textOf(message.get("name")).startsWith("example_")) continue;
    if (field === "question" && fields.delete("answer")) fields.delete("question");
    const content = message.get("content") ?? message.get("value") ?? message.get("text") ?? message.get("parts");
    const parts = [content].flat().map((part) => textOf(part instanceof Map ? part.get("text") : part));
    fields.set(field, [fields.get(field), ...parts].filter(Boolean).join("\n\n"));
  }
  return fields;
}

function fieldOf(message: Value | undefined): string | undefined {
  if (!(message instanceof Map)) return undefined;
  return FIELD_OF_ROLE.get(normaliseName(textOf(message.get("role") ?? message.get("from"))));
}
