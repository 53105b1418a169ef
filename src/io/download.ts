import { messageOf } from "../core/errors.ts";

/** Consecutive attempts without progress. An interrupted transfer gets more than a host that never answered. */
const ATTEMPTS = { usual: 3, broken: 6 };
const RETRY_DELAY_MS = 500;
const IDLE_TIMEOUT_MS = 60_000;
const PARTIAL_CONTENT = 206;
const TRY_AGAIN = "Check the connection and any proxy, then try again.";

/** The headless browser's name for the command's server. It has no port, so the origin is the same on every start. */
export const HEADLESS_HOST = "winnow.localhost";

/** Where the page is served from, and how the page reaches other hosts. */
export interface Site {
  /** The URL of the page's folder, with a trailing slash. */
  base: string;
  /** The URL of the local server's download proxy. Null on a static host. */
  relay: string | null;
  /** In another app, whose bundler has moved the page's files: each one's real URL, by its URL under `base`. */
  moved?: Record<string, string>;
}

export class DownloadError extends Error {
  override name = "DownloadError";
  /** The HTTP status. Null if there was no response, or its body was bad. */
  readonly status: number | null;
  readonly reason: string;

  constructor(url: string, status: number | null, reason: string, advice = TRY_AGAIN) {
    super(`Could not download ${url}: ${reason}. ${advice}`);
    this.status = status;
    this.reason = reason;
  }
}

export interface DownloadOptions {
  site: Site;
  signal?: AbortSignal;
  /** Replaces the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Called with the bytes received so far, and how many the host announced. */
  onProgress?: (bytes: number, total: number | null) => void;
  /** Throws if this is not the file that was wanted. */
  check?: (file: Blob) => Promise<unknown>;
}

/** The bytes of a file that have arrived so far. */
interface Received {
  file: Blob;
  total: number | null;
  /** The ETag and Last-Modified headers, where CORS exposes them. */
  version: string;
  /** The error that interrupted the transfer, if any. */
  error?: unknown;
}

/** Downloads a whole file. Retries transient failures, and resumes if the host supports ranges. */
export async function download(url: string, options: DownloadOptions): Promise<Blob> {
  let part: Received | undefined;
  let furthest = 0;
  for (let failures = 1; ; failures++) {
    try {
      const received = await transfer(url, options, part);
      part = received.error ? received : undefined;
      if (!part) {
        await options.check?.(received.file);
        return received.file;
      }
      if (part.file.size > furthest) [furthest, failures] = [part.file.size, 1];
      throw new DownloadError(url, null, `the transfer kept breaking off (${messageOf(part.error)})`);
    } catch (error) {
      await waitToRetry(url, error, { failures, hadBegun: part !== undefined }, options.signal);
    }
  }
}

/**
 * Streams a file from offset `from`, resuming after interruptions. The file may change between attempts, so the caller
 * must check its hash.
 */
export async function* downloadStream(url: string, options: DownloadOptions, from = 0): AsyncGenerator<Uint8Array> {
  let position = from;
  for (let failures = 1; ; failures++) {
    const idle = new IdleTimer(options.signal);
    try {
      const response = await request(url, { ...options, signal: idle.signal }, position);
      const reader = response.body?.getReader();
      // A host may ignore the range.
      let toSkip = response.status === PARTIAL_CONTENT ? 0 : position;
      for (;;) {
        idle.restart();
        const chunk = (await reader?.read())?.value;
        if (!chunk) return;
        const fresh = chunk.subarray(toSkip);
        toSkip -= chunk.length - fresh.length;
        if (fresh.length === 0) continue;
        [position, failures] = [position + fresh.length, 1];
        yield fresh;
      }
    } catch (error) {
      await waitToRetry(url, error, { failures, hadBegun: position > from }, options.signal);
    } finally {
      idle.end();
    }
  }
}

/** Waits with exponential backoff. Throws if the failure is permanent or the attempts are used up. */
async function waitToRetry(
  url: string,
  error: unknown,
  { failures, hadBegun }: { failures: number; hadBegun: boolean },
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  const failure = error instanceof DownloadError ? error : new DownloadError(url, null, messageOf(error));
  const isPermanent = failure.status !== null && failure.status < 500 && ![408, 429].includes(failure.status);
  if (isPermanent || failures >= ATTEMPTS[hadBegun ? "broken" : "usual"]) throw failure;
  await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY_MS * 2 ** (failures - 1)));
}

/** Aborts a request that has received nothing for a minute. */
class IdleTimer {
  readonly signal: AbortSignal;
  readonly #aborter = new AbortController();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(outer?: AbortSignal) {
    this.signal = AbortSignal.any(outer ? [outer, this.#aborter.signal] : [this.#aborter.signal]);
    this.restart();
  }

  restart(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#aborter.abort(new Error("nothing came for a minute")), IDLE_TIMEOUT_MS);
  }

  /** Cancels any unread part of the response. */
  end(): void {
    clearTimeout(this.#timer);
    this.#aborter.abort();
  }
}

/** The URL to request: where the file really is, or `url` through the relay if there is one. */
export function routeTo(url: string, { base, relay, moved }: Site): string {
  return relay === null || url.startsWith(base) ? (moved?.[url] ?? url) : `${relay}?url=${encodeURIComponent(url)}`;
}

async function transfer(url: string, options: DownloadOptions, part?: Received): Promise<Received> {
  const idle = new IdleTimer(options.signal);
  try {
    const { response, before } = await requestRest(url, { ...options, signal: idle.signal }, part);
    const total = before?.total ?? lengthOf(response);
    let bytes = before?.file.size ?? 0;
    let error: unknown;
    const reader = response.body?.getReader();
    // Ends quietly at an error, to keep the bytes so far.
    const stream = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const chunk = (await reader?.read().catch((cause: unknown) => void (error = cause)))?.value;
        if (chunk) {
          idle.restart();
          options.onProgress?.((bytes += chunk.byteLength), total);
          controller.enqueue(chunk);
        } else controller.close();
      },
    });
    // A Response can spool a large Blob to disk.
    const file = await new Response(stream).blob();
    return { file: before ? new Blob([before.file, file]) : file, total, version: versionOf(response), error };
  } finally {
    idle.end();
  }
}

/** Requests the rest of `part`, or else the whole file. `before` is set if the response continues `part`. */
async function requestRest(
  url: string,
  options: DownloadOptions,
  part?: Received,
): Promise<{ response: Response; before?: Received }> {
  if (part?.total && part.file.size > 0 && part.file.size < part.total) {
    // The host may reject only the Range header, so a failure falls through to a plain request.
    const response = await request(url, options, part.file.size).catch(() => null);
    if (response && response.status !== PARTIAL_CONTENT) return { response };
    if (response && versionOf(response) === part.version && lengthOf(response) === part.total - part.file.size)
      return { response, before: part };
    await response?.body?.cancel();
  }
  return { response: await request(url, options) };
}

async function request(url: string, options: DownloadOptions, from = 0): Promise<Response> {
  const { site, signal, fetch: get = fetch } = options;
  const address = routeTo(url, site);
  const relayed = address !== url;
  const headers = from > 0 ? { Range: `bytes=${from}-` } : undefined;
  const response = await get(address, { signal, headers, cache: "no-cache" }).catch(async (error: unknown) => {
    // Browsers hide why a fetch failed. If a no-cors request succeeds, the host is up and CORS is the cause.
    const probe =
      "origin" in globalThis && (await get(address, { signal, method: "HEAD", mode: "no-cors" }).catch(() => null));
    if (!probe || probe.type !== "opaque") throw error;
    const reason = "its host does not let other sites' pages read it (CORS), or wants a sign-in first";
    throw new DownloadError(url, null, reason, "Download the file yourself, and open it here.");
  });
  if (!response.ok) {
    // The relay puts the reason for its own failures in the body.
    const cause = relayed && response.status === 502 ? await response.text() : `HTTP status ${response.status}`;
    throw new DownloadError(url, response.status, cause);
  }
  return response;
}

function lengthOf({ headers }: Response): number | null {
  return Number(headers.get("Content-Length")) || null;
}

function versionOf({ headers }: Response): string {
  return JSON.stringify([headers.get("ETag"), headers.get("Last-Modified")]);
}
