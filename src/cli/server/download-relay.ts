// Downloads the catalogue's models and datasets for the page, which gains proxy support and avoids CORS.
import type { ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../core/errors.ts";
import { isRelayedDataset } from "../../datasets/sources/relayed-addresses.ts";
import { isCatalogueFile } from "../../engines/catalogue/catalogue.ts";
import type { Fetch } from "../download.ts";

const BAD_GATEWAY = 502;

export async function relayCatalogueFile(address: string, response: ServerResponse, fetchFile: Fetch): Promise<void> {
  if (!isRelayedDataset(address) && !(await isCatalogueFile(address)))
    return void response.writeHead(403).end("Only the files of Winnow's models and catalogue are relayed.");
  await proxyDownload(address, response, fetchFile);
}

export async function proxyDownload(address: string, response: ServerResponse, fetchFile: Fetch): Promise<void> {
  const controller = new AbortController();
  response.on("close", () => controller.abort());

  let upstream;
  try {
    const { range } = response.req.headers;
    upstream = await fetchFile(address, controller.signal, range === undefined ? undefined : { Range: range });
  } catch (error) {
    return void response.writeHead(BAD_GATEWAY).end(messageOf(error));
  }
  const length = upstream.headers.has("Content-Encoding") ? null : upstream.headers.get("Content-Length");
  if (length !== null) response.setHeader("Content-Length", length);
  for (const name of ["ETag", "Last-Modified", "Content-Range"]) {
    const value = upstream.headers.get(name);
    if (value !== null) response.setHeader(name, value);
  }
  // A fixed content type stops the browser from running the download as a page of this origin.
  response.writeHead(upstream.status, { "Content-Type": "application/octet-stream", "Cache-Control": "no-store" });
  await pipeline(response.req.method === "HEAD" ? [] : (upstream.body ?? []), response);
}
