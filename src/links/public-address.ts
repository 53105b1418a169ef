import { InputError } from "../core/errors.ts";
import { hasPassword } from "../datasets/sources/secret-urls.ts";

/** Normalises the address of a Winnow page, so that a link's hash can be appended. */
export function publicAddress(typed: string): string {
  const text = typed.trim();
  if (!/^https?:\/\//i.test(text) || hasPassword(text))
    throw new InputError("The public address must be that of a Winnow page, such as https://example.org/winnow/.");
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/(?<!\/|\.html?)$/, "/");
}
