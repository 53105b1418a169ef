// Keeps an API key out of everything that Winnow shows or stores.
import { InputError } from "../../core/errors.ts";

const MASK = "[key]";
/** Servers may quote a key partly or escaped, so any substring of this length is masked in errors. */
const MASKED_LENGTH = 8;
/** A shorter key, such as "none", is a placeholder, and may well be a word of an answer. */
const SECRET_LENGTH = 12;

/** Undefined if there is no key. An invalid key is rejected here, because `fetch` would quote it in its error. */
export function validateKey(typed: string | undefined): string | undefined {
  const key = typed?.trim() ?? "";
  if (/^[!-~]*$/.test(key)) return key || undefined;
  throw new InputError("The API key has a space, a line break or a character that is not ASCII. Copy it again.");
}

export function maskKeyInError(text: string, key: string | undefined): string {
  if (key === undefined) return text;
  const width = Math.min(MASKED_LENGTH, key.length);
  let [result, hiddenUntil] = ["", -1];
  for (let index = 0; index < text.length; index++) {
    if (index + width <= text.length && key.includes(text.slice(index, index + width))) {
      if (index > hiddenUntil) result += MASK;
      hiddenUntil = index + width;
    }
    if (index >= hiddenUntil) result += text.charAt(index);
  }
  return result;
}

export function maskKeyInAnswer(text: string, key: string | undefined): string {
  return key !== undefined && key.length >= SECRET_LENGTH ? text.replaceAll(key, MASK) : text;
}
