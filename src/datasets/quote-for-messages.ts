// Formats a user's text, such as column names, for messages.

/** Quotes text for a message: shortened, on one line, and with control characters escaped. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 39)}…` : text);
}

export function quoteList(names: readonly string[]): string {
  return joinFirst(names.map(quoted), 20);
}

/** "a, b and 3 more". */
export function joinFirst(names: readonly string[], most: number): string {
  const more = names.length > most ? ` and ${(names.length - most).toLocaleString("en-US")} more` : "";
  return names.slice(0, most).join(", ") + more;
}
