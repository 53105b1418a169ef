// The user's own models in an experiment: the only ones whose files the command's server hands to the page.
import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { basename, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError, messageOf } from "../../core/errors.ts";
import { at, uniqueNames } from "../../core/lists.ts";
import { findListedModel, getModelEntry } from "../../engines/catalogue/catalogue.ts";
import {
  HUB,
  isPlainFileName,
  folderModelName,
  type CustomSource,
  parseCustomSource,
} from "../../engines/custom-source.ts";
import { checkQuantizationSuffix, splitQuantization, withQuantization } from "../../engines/quantization.ts";
import type { Experiment, ModelSpec } from "../../experiment/schema.ts";
import type { Fetch } from "../download.ts";
import { proxyDownload } from "../server/download-relay.ts";

/** No library is among them: that would be code. */
const MODEL_FILE =
  /^(?:(?:mlc-chat-|adapter_|generation_|tokenizer_)?config\.json|(?:tensor|ndarray)-cache\.json|tokenizer\.json|chat_template\.jinja|model\.safetensors\.index\.json|.+\.(?:safetensors|bin))$/;
const PATH = /^(?:[.~/\\]|[a-z]:[/\\])/i;

/** `folder` is its path, if it is one. */
export interface CustomModelLocation {
  source: CustomSource;
  folder?: string;
}

/** Checks the models' names, and takes their paths out. A path starts at `start`, or is not followed if that is null. */
export async function locateModels(
  experiment: Experiment,
  start: string | null,
): Promise<{ experiment: Experiment; customModels: CustomModelLocation[] }> {
  const found = [];
  for (const spec of experiment.models) found.push({ spec, folder: await folderOf(spec, start) });
  // Two folders with one last name are told apart, and two quantisations of one folder are not.
  const folders = [...new Set(found.flatMap(({ folder }) => folder ?? []))];
  const names = uniqueNames(folders.map((folder) => folderModelName(basename(folder))));

  const customModels: CustomModelLocation[] = [];
  const models = found.map(({ spec, folder }) => {
    const { quantization } = splitQuantization(spec.name);
    const name = folder ? withQuantization(at(names, folders.indexOf(folder)), quantization) : spec.name;
    const source = spec.endpoint === undefined && parseCustomSource(name);
    if (source && (folder || source.kind !== "folder")) customModels.push({ source, folder });
    return { ...spec, name };
  });
  return { experiment: { ...experiment, models }, customModels };
}

/** Null, with nothing sent, unless the address is that of a file of one of these models. */
export function relayCustomModelFile(
  address: string,
  offers: readonly CustomModelLocation[],
  response: ServerResponse,
  fetchFile: Fetch,
): Promise<void> | null {
  // Any other spelling, such as one with "..", leads somewhere else than it seems to.
  if (!URL.canParse(address) || new URL(address).href !== address) return null;
  const file = address.slice(address.lastIndexOf("/") + 1);
  const parent = address.slice(0, address.length - file.length);
  const isModelFile = isPlainFileName(file) && MODEL_FILE.test(file);

  for (const { source, folder } of offers) {
    if (source.kind === "hub") {
      const { id, revision, path } = source;
      const commit = /\/(?:tree|resolve)\/([0-9a-f]{40})(?:\/|$)/.exec(address)?.[1] ?? revision;
      const listings = [`revision/${revision}`, `tree/${commit}${path}`].map((ask) => `${HUB}/api/models/${id}/${ask}`);
      if (listings.includes(address) || (isModelFile && parent === `${HUB}/${id}/resolve/${commit}${path}/`))
        return proxyDownload(address, response, fetchFile);
    } else if (parent === source.address) {
      // The page asks for the folder itself to learn that it is on offer.
      if (folder && file === "") return Promise.resolve(void response.writeHead(existsSync(folder) ? 200 : 404).end());
      if (isModelFile)
        return folder ? sendFile(join(folder, file), response) : proxyDownload(address, response, fetchFile);
    }
  }
  return null;
}

/** A name from the catalogue comes first, then a folder that exists, and then an id on Hugging Face. */
async function folderOf({ name, pin, endpoint }: ModelSpec, start: string | null): Promise<string | undefined> {
  if (endpoint !== undefined || (await findListedModel(name))) return undefined;
  checkQuantizationSuffix(name);
  if (start === null) return getModelEntry(name).then(() => undefined);
  const path = resolve(start, splitQuantization(name).checkpoint);
  const facts = name.includes("://") ? null : await stat(path).catch(() => null);
  if (facts?.isDirectory()) return path;
  if (facts) {
    const gguf = /\.gguf$/i.test(name) ? " A GGUF file needs a server such as llama.cpp's: see --endpoint." : "";
    throw new InputError(`${path} is a file. Give the folder that holds the model.${gguf}`);
  }
  // The profile may still hold a pinned folder that is gone from its place.
  if (PATH.test(name) && !(pin !== null && parseCustomSource(name)))
    throw new InputError(`There is no folder ${path}. Check the path.`);
  await getModelEntry(name);
  return undefined;
}

/** Its ETag is its hash, so the page copies it again exactly when it has changed. */
async function sendFile(path: string, response: ServerResponse): Promise<void> {
  const facts = await stat(path).catch(() => null);
  if (!facts?.isFile()) return void response.writeHead(404).end();
  const headers = { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" };
  const hash = createHash("sha256");
  try {
    // One byte is enough to learn that it can be read.
    await pipeline(createReadStream(path, response.req.method === "HEAD" ? {} : { end: 0 }), hash);
  } catch (error) {
    return void response.writeHead(502).end(messageOf(error));
  }
  if (response.req.method === "HEAD") response.writeHead(200, { ...headers, ETag: `"${hash.digest("hex")}"` }).end();
  else
    await pipeline(
      createReadStream(path, { highWaterMark: 2 ** 20 }),
      response.writeHead(200, { ...headers, "Content-Length": facts.size }),
    );
}
