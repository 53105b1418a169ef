// Finds a dataset in the browser's storage, or else reads it from its source and stores it.
import { InputError } from "../core/errors.ts";
import { at } from "../core/lists.ts";
import { withSourceName } from "../datasets/errors.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import { catalogueSet } from "../datasets/sources/catalogue.ts";
import type { Network } from "../datasets/sources/fetch-file.ts";
import {
  type LocalFile,
  type OpenedDataset,
  openLocal,
  openRemote,
  chooseCatalogueSplit,
  type DatasetSummary,
  withOwnDemos,
} from "../datasets/sources/open-dataset.ts";
import { sourceKind } from "../datasets/sources/parse-source.ts";
import { isRelayedDataset } from "../datasets/sources/relayed-addresses.ts";
import type { DatasetRole } from "../datasets/sources/splits.ts";
import { download } from "../io/download.ts";
import type { RunContext } from "./context.ts";

export interface DataContext extends Pick<RunContext, "store" | "inMemoryDataset" | "site" | "signal"> {
  /** If true, a link must not leak a private dataset to the server by giving that dataset's pin to a public source. */
  goesToServer?: boolean;
  onProgress: Network["onProgress"];
}

export async function findDataset(
  reference: DatasetReference,
  role: DatasetRole,
  context: DataContext,
): Promise<OpenedDataset> {
  if (context.inMemoryDataset?.summary.reference.pin === reference.pin) return context.inMemoryDataset;
  const stored = await findStored(reference, role, context);
  if (stored) return stored;
  if (sourceKind(reference.source) === "file") {
    const flag = role === "demos" ? "--demos" : "--dataset";
    throw new InputError(`The questions of "${reference.source}" are not here. Give that file again (${flag}).`);
  }
  const opened = await openRemote(reference, role, createNetwork(context));
  await context.store.putDataset(opened);
  return opened;
}

/** Stores a dataset and its own examples. `files` are the user's files, if the dataset has no address. */
export async function importDataset(
  reference: DatasetReference,
  role: DatasetRole,
  files: readonly File[],
  context: DataContext,
): Promise<DatasetSummary> {
  if (sourceKind(reference.source) === "catalogue" || (reference.pin !== null && files.length === 0)) {
    const { summary } = await findDataset(reference, role, context);
    // Ignore a failure, as the user may be about to choose other examples. If not, the run reports the failure.
    if (role === "questions" && summary.demos) await findDataset(summary.demos, "demos", context).catch(() => null);
    context.signal?.throwIfAborted();
    return summary;
  }

  const network = createNetwork(context);
  const local = localFiles(files);
  const open = (wanted: DatasetReference, as: DatasetRole): Promise<OpenedDataset> =>
    local.length > 0 ? openLocal(wanted, as, local, network) : openRemote(wanted, as, network);
  const first = await open(reference, role);
  const all = role === "questions" ? await withOwnDemos(first, open) : [first];
  context.signal?.throwIfAborted();
  for (const opened of all) await context.store.putDataset(opened);
  return at(all, 0).summary;
}

export function localFiles(files: readonly File[]): LocalFile[] {
  return files.map((file) => {
    const name = file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name;
    return { name, size: file.size, bytes: async () => new Uint8Array(await file.arrayBuffer()) };
  });
}

async function findStored(
  reference: DatasetReference,
  role: DatasetRole,
  { store, goesToServer }: DataContext,
): Promise<OpenedDataset | undefined> {
  const { source, pin } = reference;
  const summaries = await store.listDatasets();
  const named = summaries.filter((summary) => summary.reference.source === source);
  let summary;
  if (pin === null) {
    const isCurrent = await withSourceName(source, () => Promise.resolve(isCurrentCopyOf(reference, role)));
    summary = named.find(isCurrent);
  } else {
    const others = goesToServer && sourceKind(source) !== "file" ? [] : summaries;
    const found = [...named, ...others].find((candidate) => candidate.reference.pin === pin);
    summary = found && { ...found, reference: { ...(named.includes(found) && found.reference), ...reference, pin } };
  }
  const questions = summary && (await store.getQuestions(summary.reference.pin));
  if (summary && !questions && sourceKind(source) === "file")
    throw new InputError(`The stored copy of "${source}" is damaged. Open that file again to replace it.`);
  return summary && questions && { summary, questions };
}

/** Without a pin, only a download from the catalogue is known to be unchanged. */
function isCurrentCopyOf(reference: DatasetReference, role: DatasetRole): (summary: DatasetSummary) => boolean {
  const set = catalogueSet(reference.source);
  if (!set) return () => false;
  const { files, split } = chooseCatalogueSplit(set, reference, role);
  const { url } = at(files, 0);
  return ({ edition, reference: stored }) =>
    url.startsWith("https://") &&
    edition === url &&
    stored.split === split &&
    JSON.stringify([stored.mapping, stored.classes]) === JSON.stringify([reference.mapping, reference.classes]);
}

export function createNetwork({ site, signal, onProgress }: DataContext): Network {
  return {
    signal,
    onProgress,
    download(url, options) {
      const relay = isRelayedDataset(url) ? site.relay : null;
      return download(URL.canParse(url) ? url : site.base + url, { ...options, site: { ...site, relay } });
    },
  };
}
