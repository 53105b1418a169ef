// Mail programs and scanners percent-encode links, sometimes more than once.

/** Decodes ASCII characters, and drops the invisible characters at which a mail program may break a line. */
export function percentDecode(text: string): string {
  return text
    .replace(/%(?:25)+(?=[\da-f]{2})/gi, "%")
    .replace(/%C2%AD|%E2%80%8B/gi, "")
    .replace(/%([0-7][\da-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

/** A link whose "#" was encoded arrives as a path. Given a path within the site, returns the hash that was meant. */
export function linkHashInPath(path: string): string | null {
  return /^(?:index\.html)?%(?:25)*23(.*link.*)/i.exec(path)?.[1]?.replace(/^/, "#") ?? null;
}
