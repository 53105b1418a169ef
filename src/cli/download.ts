// Downloads for the command, through the user's proxy or mirror.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { EnvHttpProxyAgent, fetch } from "undici";
import { messageOf } from "../core/errors.ts";
import type { Network } from "../datasets/sources/fetch-file.ts";
import { download } from "../io/download.ts";
import type { Progress } from "../session/progress-text.ts";

export type Fetch = (url: string, signal?: AbortSignal | null, headers?: Record<string, string>) => Promise<Response>;

/**
 * Honours HTTPS_PROXY and NO_PROXY, which Node's own fetch does not.
 * With WINNOW_MIRROR, `https://host/path` is fetched from `$WINNOW_MIRROR/host/path`.
 */
export function createProxyFetch(): Fetch {
  const dispatcher = new EnvHttpProxyAgent();
  const mirror = process.env.WINNOW_MIRROR?.replace(/\/*$/, "/");
  return async (url, signal, headers) => {
    const address = mirror && mirror !== "/" ? url.replace(/^https:\/\//, () => mirror) : url;
    try {
      return (await fetch(address, { dispatcher, signal, headers })) as unknown as Response;
    } catch (error) {
      const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
      throw new Error(`${cause} (behind a proxy, set HTTPS_PROXY)`, { cause: error });
    }
  };
}

/** `page` is the built page's folder, which holds the bundled datasets. */
export function createCommandNetwork(page: string, print: (progress: Progress) => void): Network {
  const get = createProxyFetch();
  return {
    onProgress: (text, fraction) => print({ stage: "data", text, fraction }),
    async download(url, options) {
      if (!/^https?:/i.test(url)) return new Blob([await readFile(join(page, url))]);
      const site = { base: page, relay: null };
      return download(url, { ...options, site, fetch: (address, { signal }) => get(address, signal) });
    },
  };
}
