// Which addresses are secrets, and where a link points.
import { InputError } from "../core/errors.ts";
import { looksLikeToken } from "../datasets/sources/parse-source.ts";

/** Whoever knows an address on these can read it, whatever follows the path. */
const UNLISTED_HOSTS = /^(docs\.google\.com|gist\.github(usercontent)?\.com)$/;
/** On these, what looks like a token is the name of a commit or a repository. */
const REPOSITORY_HOSTS = /^(huggingface\.co|hf\.co|(www\.)?github\.com|raw\.githubusercontent\.com)$/;
const HARMLESS_QUERY = /^(\?(download|raw)=(true|1))?$/;

/** Whether knowing it may be all the leave that one needs. */
export function isSigned(address: string): boolean {
  if (hasPassword(address)) return true;
  const { hostname, pathname, search, hash } = new URL(address);
  const hasToken = pathname.split("/").some(looksLikeToken) && !REPOSITORY_HOSTS.test(hostname);
  return hasToken || UNLISTED_HOSTS.test(hostname) || !HARMLESS_QUERY.test(search) || hash !== "";
}

/** One that cannot be parsed is taken to have one. */
export function hasPassword(address: string): boolean {
  if (!URL.canParse(address)) return true;
  const { username, password } = new URL(address);
  return username !== "" || password !== "";
}

/** The address of a Winnow page, ready for a link's hash. */
export function publicAddress(typed: string): string {
  const text = typed.trim();
  if (!/^https?:\/\//i.test(text) || hasPassword(text))
    throw new InputError("The public address must be that of a Winnow page, such as https://example.org/winnow/.");
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/(?<!\/|\.html?)$/, "/");
}
