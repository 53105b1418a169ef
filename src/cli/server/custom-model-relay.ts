// Serves the files of the custom models that the user named, from their folders or hosts.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../core/errors.ts";
import { type CustomSource, HUB, isPlainFileName } from "../../engines/custom-model-source.ts";
import type { Fetch } from "../download.ts";
import { proxyDownload } from "./download-relay.ts";

/** Excludes compiled model libraries, because they are code. */
const MODEL_FILE =
  /^(?:(?:mlc-chat-|adapter_|generation_|tokenizer_)?config\.json|(?:tensor|ndarray)-cache\.json|tokenizer\.json|chat_template\.jinja|model\.safetensors\.index\.json|.+\.(?:safetensors|bin))$/;

/** `folder` is the path of a model that is on disk. */
export interface CustomModelLocation {
  source: CustomSource;
  folder?: string;
}

/** Returns null, and sends nothing, unless the address names a file of one of `models`. */
export function relayCustomModelFile(
  address: string,
  models: readonly CustomModelLocation[],
  response: ServerResponse,
  fetchFile: Fetch,
): Promise<void> | null {
  // Refuse an address that is not normalised: one with ".." could lead outside the model.
  if (!URL.canParse(address) || new URL(address).href !== address) return null;
  const file = address.slice(address.lastIndexOf("/") + 1);
  const parent = address.slice(0, address.length - file.length);
  const isModelFile = isPlainFileName(file) && MODEL_FILE.test(file);

  for (const { source, folder } of models) {
    if (source.kind === "hub") {
      const { id, revision, path } = source;
      const commit = /\/(?:tree|resolve)\/([0-9a-f]{40})(?:\/|$)/.exec(address)?.[1] ?? revision;
      const listings = [`revision/${revision}`, `tree/${commit}${path}`].map((api) => `${HUB}/api/models/${id}/${api}`);
      if (listings.includes(address) || (isModelFile && parent === `${HUB}/${id}/resolve/${commit}${path}/`))
        return proxyDownload(address, response, fetchFile);
    } else if (parent === source.address) {
      // The page requests the folder itself to check that it is available.
      if (folder && file === "") return Promise.resolve(void response.writeHead(existsSync(folder) ? 200 : 404).end());
      if (isModelFile)
        return folder ? sendFile(join(folder, file), response) : proxyDownload(address, response, fetchFile);
    }
  }
  return null;
}

/** The ETag is the file's hash, so the page copies the file again exactly when it has changed. */
async function sendFile(path: string, response: ServerResponse): Promise<void> {
  const stats = await stat(path).catch(() => null);
  if (!stats?.isFile()) return void response.writeHead(404).end();
  const headers = { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" };
  const hash = createHash("sha256");
  try {
    // HEAD hashes the whole file. GET reads one byte first, to report an unreadable file before it sends headers.
    await pipeline(createReadStream(path, response.req.method === "HEAD" ? {} : { end: 0 }), hash);
  } catch (error) {
    return void response.writeHead(502).end(messageOf(error));
  }
  if (response.req.method === "HEAD")
    return void response.writeHead(200, { ...headers, ETag: `"${hash.digest("hex")}"` }).end();
  response.writeHead(200, { ...headers, "Content-Length": stats.size });
  await pipeline(createReadStream(path, { highWaterMark: 2 ** 20 }), response);
}
