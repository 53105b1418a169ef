// A cell's value, and how to interpret it as text, a flag or a number.

/** Numbers are kept as text, so that `7.0` stays `7.0`. Maps keep the file's key order. */
export type Value = string | boolean | null | Value[] | Map<string, Value>;

const TRUE = /^(true|yes|y|x|✓|✔|correct|right|wahr|vrai|verdadero|1|1\.0+|100)$/i;
const FALSE = /^(false|no|n|incorrect|wrong|falsch|faux|falso|0|0\.0+|)$/i;

/** Trims the text, and normalises line ends and accents. */
export function textOf(value: Value | undefined): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "boolean") return String(value);
  if (typeof value !== "string") return [...value.values()].map(textOf).filter(Boolean).join("\n");
  const text = value.trim().replace(/\r\n?/g, "\n");
  return /\p{M}/u.test(text) ? text.replace(/\p{L}\p{M}+/gu, (letter) => letter.normalize("NFC")) : text;
}

export function isScalar(value: Value | undefined): value is string | boolean | null {
  return value === null || typeof value === "string" || typeof value === "boolean";
}

/** Null if the value is neither true nor false. A blank is false. */
export function parseFlag(value: Value | undefined): boolean | null {
  if (!isScalar(value)) return null;
  const text = textOf(value);
  if (TRUE.test(text)) return true;
  return FALSE.test(text) ? false : null;
}

/** Parses a true-or-false answer. Null for any other answer, and for a blank. */
export function parseTrueOrFalse(text: string): boolean | null {
  const word = text.replace(/\.$/, "");
  if (/^[tf]$/i.test(word)) return /t/i.test(word);
  return /^(x|100|)$/i.test(word) ? null : parseFlag(word);
}

export function isNumber(text: string): boolean {
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text);
}

/** Scripts that put no space between words count two characters as one. */
export function wordCount(text: string): number {
  return text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|\S+/gu)?.length ?? 0;
}

/** True for more than half. */
export function mostly<T>(values: readonly T[], test: (value: T) => boolean): boolean {
  return 2 * values.filter(test).length > values.length;
}
