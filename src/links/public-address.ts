import { InputError } from "../core/errors.ts";
import { hasPassword } from "../datasets/sources/secret-urls.ts";

/** The address of a Winnow page, ready for a link's hash. */
export function publicAddress(typed: string): string {
  const text = typed.trim();
  if (!/^https?:\/\//i.test(text) || hasPassword(text))
    throw new InputError("The public address must be that of a Winnow page, such as https://example.org/winnow/.");
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/(?<!\/|\.html?)$/, "/");
}
