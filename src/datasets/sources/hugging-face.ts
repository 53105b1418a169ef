// Lists the files of a dataset on Hugging Face. The @huggingface/hub package has no call for the Parquet conversion,
// which is where configs and splits come from.
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import { DownloadError } from "../../io/download.ts";
import { fetchBytes, type Network } from "./fetch-file.ts";
import { type SplitListing, groupBySplit } from "./splits.ts";

const HUB = "https://huggingface.co";

const repository = z.object({
  sha: z.string().default("main"),
  /** False, or how access is granted. */
  gated: z.union([z.boolean(), z.string()]).default(false),
  siblings: z.array(z.object({ rfilename: z.string() })).default([]),
});
const conversion = z.record(z.string(), z.record(z.string(), z.array(z.string().startsWith(`${HUB}/`))));

/** Prefers the Hub's Parquet conversion, and falls back to the repository's own files. */
export async function listHubFiles(id: string, network: Network): Promise<SplitListing<string>> {
  if (!/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(id)) throw new InputError("a Hugging Face dataset is named as owner/name.");
  const page = `${HUB}/datasets/${id}`;
  const api = `${HUB}/api/datasets/${id}`;
  const about = await fetchJson(api, repository, network).catch((error: unknown) => {
    if (!(error instanceof DownloadError) || ![401, 403, 404].includes(error.status ?? 0)) throw error;
    throw new InputError(
      `Hugging Face has no public dataset of that name (${error.reason}). Check the spelling. If it is private or gated, ` +
        `download its files from ${page} and open those.`,
    );
  });
  if (about === null)
    throw new InputError(`${HUB} answered with something other than a description of it, such as a web page.`);
  if (about.gated !== false) {
    throw new InputError(
      `it is gated, and Winnow does not sign in. Accept its terms at ${page}, download its files and open those.`,
    );
  }

  const converted = await fetchJson(`${api}/parquet`, conversion, network).catch((error: unknown) => {
    if (error instanceof DownloadError) return null;
    throw error;
  });
  const configs = Object.entries(converted ?? {});
  if (configs.length > 0) return new Map(configs.map(([config, splits]) => [config, new Map(Object.entries(splits))]));

  const folder = `${page}/resolve/${about.sha}/`;
  const addresses = about.siblings.map(
    ({ rfilename }) => folder + rfilename.split("/").map(encodeURIComponent).join("/"),
  );
  const listing = groupBySplit(addresses, (address) => decodeURIComponent(address.slice(folder.length)));
  if (listing.size === 0)
    throw new InputError(`it has no Parquet, JSON, CSV or xlsx files. See ${page} for where its data is.`);
  return listing;
}

/** Null if the response is not JSON of the expected shape. */
async function fetchJson<Reply>(url: string, shape: z.ZodType<Reply>, network: Network): Promise<Reply | null> {
  const text = new TextDecoder().decode(await fetchBytes({ url }, network));
  try {
    return shape.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
