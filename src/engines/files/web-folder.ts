// A model's folder on any web server.
import { download, DownloadError, downloadStream, HEADLESS_HOST, routeTo } from "../../io/download.ts";
import type { Transfer } from "../engine.ts";
import { type FileReader, hashStream, type Identifying, type ModelFolder, shelveFile } from "./model-folder.ts";
import { type FileFacts, recallFile, rememberFile, shelvedFile } from "./model-store.ts";

/** A bucket that cannot be listed answers 403 for a missing file. */
const MISSING = [403, 404, 410];
/** Some hosts answer with an HTML page for any missing file. */
const FRONT_PAGE = /^\s*<(?:!doctype )?html/i;

/** The relay serves only the custom models that `winnow run` was given, so an ordinary page downloads them directly. */
export function ownTransfer({ site, signal }: Transfer): Transfer {
  return { site: new URL(site.base).hostname === HEADLESS_HOST ? site : { ...site, relay: null }, signal };
}

/** No header is trusted as a hash: weights are downloaded to be hashed, and again when they change. */
export function webFolder(address: string, transfer: Transfer): ModelFolder {
  const stream: FileReader = (file, from) => downloadStream(address + file, transfer, from);

  async function read(file: string, onProgress?: (bytes: number) => void): Promise<Blob | null> {
    const found = await download(address + file, { ...transfer, onProgress }).catch(nullIfMissing);
    return found && !FRONT_PAGE.test(await found.slice(0, 100).text()) ? found : null;
  }

  async function readAndHash(file: string, { shelves, onProgress }: Identifying): Promise<FileFacts | null> {
    if (shelves) return read(file, onProgress).then((found) => found && shelveFile(file, found));
    for await (const start of stream(file, 0)) {
      if (FRONT_PAGE.test(new TextDecoder().decode(start.subarray(0, 100)))) return null;
      break;
    }
    return hashStream(stream(file, 0), onProgress);
  }

  return {
    address,
    read,
    stream,
    async identify(file, how) {
      const stamp = await stampOf(address + file, transfer);
      const known = stamp === null ? undefined : await recallFile(address + file, stamp);
      if (known && (!how.shelves || (await shelvedFile(known)))) return known;
      const facts = await readAndHash(file, how).catch(nullIfMissing);
      if (facts && stamp !== null) await rememberFile(address + file, stamp, facts);
      return facts;
    },
  };
}

function nullIfMissing(error: unknown): null {
  if (error instanceof DownloadError && MISSING.includes(error.status ?? 0)) return null;
  throw error;
}

/** A version stamp from the file's headers. Null if the host sends neither ETag nor Last-Modified. */
async function stampOf(url: string, { site, signal }: Transfer): Promise<string | null> {
  const response = await fetch(routeTo(url, site), { method: "HEAD", cache: "no-store", signal }).catch(() => null);
  if (!response?.ok) return null;
  const [tag, changed, length] = ["ETag", "Last-Modified", "Content-Length"].map((name) => response.headers.get(name));
  return (tag ?? changed) ? JSON.stringify([tag, changed, length]) : null;
}
