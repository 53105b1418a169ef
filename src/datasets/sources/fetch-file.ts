import { InputError } from "../../core/errors.ts";
import { DownloadError, type DownloadOptions } from "../../io/download.ts";
import { sha256 } from "../../io/hash.ts";
import { checkSize } from "../files/limits.ts";

/** How the page or the command downloads files and reports progress. */
export interface Network {
  /** `url` may also be a path relative to the page. */
  download: (url: string, options: Omit<DownloadOptions, "site">) => Promise<Blob>;
  signal?: AbortSignal;
  /** `fraction` is from 0 to 1, or null if unknown. */
  onProgress: (text: string, fraction: number | null) => void;
}

export interface FileRequest {
  url: string;
  sha256?: string;
  /** The name in progress messages. Without a title, no progress is reported. */
  title?: string;
  /** Bytes already downloaded for the same dataset, which count towards the size limit. */
  bytesBefore?: number;
}

/** Aborts as soon as the file is known to exceed the size limit. */
export async function fetchBytes(
  { url, sha256: checksum, title, bytesBefore = 0 }: FileRequest,
  network: Network,
): Promise<Uint8Array> {
  const tooLarge = new AbortController();
  const file = await network.download(url, {
    signal: network.signal ? AbortSignal.any([network.signal, tooLarge.signal]) : tooLarge.signal,
    onProgress(bytes, total) {
      try {
        checkSize(bytesBefore + Math.max(bytes, total ?? 0));
      } catch (error) {
        tooLarge.abort(error);
      }
      const size = ((bytesBefore + bytes) / 1e6).toFixed(1);
      if (title) network.onProgress(`Downloading ${title}: ${size} MB`, total && Math.min(bytes / total, 1));
    },
    async check(blob) {
      if (checksum === undefined || checksum === (await sha256(await blob.arrayBuffer()))) return;
      throw new Error("what came is not the published file (its checksum differs)");
    },
  });
  return new Uint8Array(await file.arrayBuffer());
}

/** Fetches a URL that the user gave. HTTP 401, 403 and 404 become `InputError`s with advice. */
export async function fetchUserUrl(wanted: FileRequest, network: Network): Promise<Uint8Array> {
  try {
    return await fetchBytes(wanted, network);
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    if (error.status === 404)
      throw new InputError(`there is nothing at ${wanted.url} (HTTP status 404), or it is private.`);
    if (error.status !== 401 && error.status !== 403) throw error;
    const advice = wanted.url.startsWith("https://docs.google.com/")
      ? 'Share the sheet with "anyone with the link", or download it and open that file.'
      : "Download it while signed in, and open that file.";
    throw new InputError(`it is gated or private (${error.reason}), and Winnow does not sign in. ${advice}`);
  }
}
