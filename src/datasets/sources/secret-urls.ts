// Which URLs must be treated as secrets.
import { looksLikeToken } from "./parse-source.ts";

/** Anyone who knows a URL on these hosts can read its file. */
const UNLISTED_HOSTS = /^(docs\.google\.com|gist\.github(usercontent)?\.com)$/;
/** On these hosts, what looks like a token is the name of a commit or a repository. */
const REPOSITORY_HOSTS = /^(huggingface\.co|hf\.co|(www\.)?github\.com|raw\.githubusercontent\.com)$/;
const HARMLESS_QUERY = /^(\?(download|raw)=(true|1))?$/;

/** Whether knowing the URL may be enough to get access to a private file. */
export function isSigned(address: string): boolean {
  if (hasPassword(address)) return true;
  const { hostname, pathname, search, hash } = new URL(address);
  const hasToken = pathname.split("/").some(looksLikeToken) && !REPOSITORY_HOSTS.test(hostname);
  return hasToken || UNLISTED_HOSTS.test(hostname) || !HARMLESS_QUERY.test(search) || hash !== "";
}

/** A URL that cannot be parsed is assumed to have a password. */
export function hasPassword(address: string): boolean {
  if (!URL.canParse(address)) return true;
  const { username, password } = new URL(address);
  return username !== "" || password !== "";
}
