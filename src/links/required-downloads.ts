// Lists what running a link would download, and from where, without contacting any host.
import { counted, megabytes } from "../core/format-text.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import { catalogueSet } from "../datasets/sources/catalogue.ts";
import { datasetName, rawFileUrl, sourceKind } from "../datasets/sources/parse-source.ts";
import { createUnopenedEntry } from "../engines/catalogue/custom-models.ts";
import { downloadOrigins } from "../engines/catalogue/download-hosts.ts";
import type { ModelEntry } from "../engines/catalogue/model-entry.ts";
import { isCustomName } from "../engines/custom-model-source.ts";
import { isGgufName } from "../engines/gguf-name.ts";
import { splitQuantization } from "../engines/quantization.ts";
import { isWithheld } from "../engines/servers/access.ts";
import { type DatasetUse, isFile, listDatasetUses } from "../experiment/dataset-uses.ts";
import type { Experiment, ModelSpec } from "../experiment/schema.ts";
import { amount } from "../results/report/format-numbers.ts";
import { findModelEntry, isFolder } from "./models.ts";
import type { Link, LinkedDataset } from "./read-link.ts";

export interface RequiredDownload {
  what: string;
  size: string;
  from: string;
  /** The hosts that would be contacted, besides the page's own. */
  hosts: string[];
  /** Whether this is Winnow's own or the user's, so that a script may run it without asking for consent. */
  builtIn: boolean;
}

/** What the visitor's browser already stores. */
export interface AlreadyStored {
  models: ReadonlySet<string>;
  pins: ReadonlySet<string | null>;
}

/** The size of the weights and the library. For these models, the size stated in a link is ignored. */
export const BUILT_IN_MEGABYTES: Record<string, number> = {
  practice: 5,
  "smollm2-135m": 275,
  "smollm2-360m": 730,
  "smollm2-1.7b": 3428,
};

const HUB = "huggingface.co";
const SOURCE_CODE = "raw.githubusercontent.com";
const ALREADY_STORED = "already in this browser";

/** `experiment` is the link's, with any changes that the visitor made. */
export function listRequiredDownloads(
  link: Link,
  experiment: Experiment,
  models: readonly ModelEntry[],
  stored?: AlreadyStored,
): RequiredDownload[] {
  // If questions go to a server, always show where they come from, even if they are already stored.
  const isSent = experiment.models.some(({ endpoint }) => endpoint !== undefined);
  const downloads = [
    ...experiment.models.map((spec) => modelDownload(spec, link, models, stored)),
    ...listDatasetUses(experiment).map((set) => datasetDownload(set, link, isSent ? undefined : stored)),
  ];
  return [...new Map(downloads.map((download) => [JSON.stringify(download), download])).values()];
}

/** The sender's own datasets that are not embedded in the link, once each. */
export function datasetsToSupply({ sets }: Link): DatasetUse[] {
  const absent = sets.filter(({ reference, questions }) => isFile(reference) && !questions);
  return [...new Map(absent.map((set) => [set.reference.pin, set])).values()];
}

function modelDownload(
  spec: ModelSpec,
  link: Link,
  models: readonly ModelEntry[],
  stored?: AlreadyStored,
): RequiredDownload {
  const { name, endpoint } = spec;
  const what = `The model ${name}`;
  if (isWithheld(endpoint))
    return { what, size: "no download", from: "a server whose address you give", hosts: [], builtIn: false };
  if (endpoint !== undefined) {
    const from = `a server: the questions are sent to ${endpoint}`;
    return { what, size: "no download", from, hosts: uniqueHosts([endpoint]), builtIn: false };
  }
  const found = findModelEntry(spec, models);
  const entry = { ...(found ?? createUnopenedEntry(name)), name };
  const hosts = uniqueHosts(downloadOrigins(entry));
  const statedMegabytes = link.weights[link.experiment.models.findIndex((sent) => sent.name === name)] ?? null;
  let from = hosts.join(", ") || "Winnow itself";
  if (isFolder(spec))
    from = isGgufName(name)
      ? "a file of yours"
      : `a folder of yours, and a compiled model from Winnow itself, ${hosts.join(" or ")}`;
  if (!found && !isCustomName(name)) from = "not in this Winnow's list";
  if (found && stored?.models.has(found.name)) from = ALREADY_STORED;
  return {
    what,
    size: modelSize(entry, statedMegabytes),
    from,
    hosts,
    builtIn: ["built-in", "gguf"].includes(entry.family),
  };
}

function modelSize({ name, family, memoryMB, downloadMB }: ModelEntry, statedMegabytes: number | null): string {
  if (downloadMB !== undefined) return `${amount(downloadMB)} MB`;
  if (family === "built-in") return `${BUILT_IN_MEGABYTES[splitQuantization(name).checkpoint] ?? "some"} MB`;
  const download = statedMegabytes !== null && `${amount(statedMegabytes)} MB by the sender's word`;
  if (memoryMB === null) return download || "size unknown";
  return `${download ? `${download} and` : "less than its"} ${amount(Math.ceil(memoryMB))} MB of GPU memory`;
}

function datasetDownload({ reference, role }: DatasetUse, link: Link, stored?: AlreadyStored): RequiredDownload {
  const { source, pin } = reference;
  const what = `The ${role === "demos" ? "examples" : "questions"} ${sourceKind(source) === "catalogue" ? datasetName(reference) : source}`;
  // Also matches the source: a dataset at a URL is fetched even if it has the pin of an embedded dataset.
  const { questions, size } =
    link.sets.find((set) => set.reference.pin === pin && set.reference.source === source) ?? {};
  if (questions)
    return { what, size: counted(questions.length, "question"), from: "inside the link", hosts: [], builtIn: true };

  const hosts = datasetHosts(reference);
  const origins = [...(isFile(reference) ? ["a file of yours"] : []), ...hosts].join(", ");
  const from = stored?.pins.has(pin) ? ALREADY_STORED : origins || "Winnow itself";
  return { what, size: datasetSize(size), from, hosts, builtIn: hosts.length === 0 };
}

function datasetSize(size: LinkedDataset["size"]): string {
  if (!size) return "size unknown";
  return `${counted(size.questions, "question")}, ${size.bytes < 1e6 ? "under 1" : `about ${megabytes(size.bytes)}`} MB`;
}

function datasetHosts({ source, config, mapping }: DatasetReference): string[] {
  const set = catalogueSet(source);
  const copies = Object.values(set?.splits(config ?? set.configs?.[0] ?? "") ?? {}).flat();
  const hosts = {
    catalogue: uniqueHosts(copies.map(({ url }) => url)),
    hub: [HUB],
    address: uniqueHosts([rawFileUrl(source)]),
    file: [],
  }[sourceKind(source)];
  // SWE-MC's options are cut from source files, which are fetched too.
  const isBuilt = (mapping?.chunks ?? set?.mapping?.chunks) !== undefined;
  return [...new Set([...hosts, ...(isBuilt ? [SOURCE_CODE] : [])])];
}

/** Skips relative paths, which are on the page's own host. */
function uniqueHosts(addresses: readonly string[]): string[] {
  return [...new Set(addresses.filter((address) => URL.canParse(address)).map((address) => new URL(address).host))];
}
