// Reads the user's datasets in Node, for the command to pass to the page.
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { nearest } from "../../core/format-text.ts";
import { AmbiguousDataError } from "../../datasets/errors.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import { CATALOGUE } from "../../datasets/sources/catalogue.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import {
  type LocalFile,
  type OpenedDataset,
  openLocal,
  openRemote,
  withOwnDemos,
} from "../../datasets/sources/open-dataset.ts";
import { HUB_PREFIX, isHubId, sourceKind, sourceOfFile } from "../../datasets/sources/parse-source.ts";
import { isPartFolder, type DatasetRole } from "../../datasets/sources/splits.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { DownloadError } from "../../io/download.ts";
import { readInput } from "./read-file.ts";

export interface DatasetInputs {
  /** Refers to files by name and pin, so it reveals none of the user's paths. */
  experiment: Experiment;
  sets: OpenedDataset[];
  /** The files that were read. */
  paths: string[];
}

/** Opens a dataset from any source. A path is relative to `folder`. The files read are appended to `paths`. */
export async function openDataset(
  reference: DatasetReference,
  role: DatasetRole,
  { folder, network, paths = [] }: { folder: string; network: Network; paths?: string[] },
): Promise<OpenedDataset> {
  const { source } = reference;
  if (sourceKind(source) !== "file") return openRemote(reference, role, network);
  const path = resolve(folder, source);
  const stats = await stat(path).catch(() => null);
  if (!stats) {
    const names = CATALOGUE.map(({ name }) => name);
    const hub = isHubId(source) ? ` For the dataset on Hugging Face, give ${HUB_PREFIX}${source}.` : "";
    const set = /^[\w-]+$/.test(source) ? ` Did you mean the set "${nearest(source, names)}"?` : "";
    throw new InputError(`There is no file ${path}. Check the path, or name a set from "winnow datasets".${hub}${set}`);
  }

  const [root, names] = stats.isDirectory() ? [path, await listFiles(path)] : [dirname(path), [basename(path)]];
  const files: LocalFile[] = [];
  for (const name of names) {
    const file = join(root, name);
    const found = await stat(file).catch(() => null);
    if (!found || found.isDirectory()) continue;
    files.push({ name, size: found.size, bytes: () => readInput(file) });
    paths.push(file);
  }
  return openLocal({ ...reference, source: sourceOfFile(basename(path)) }, role, files, network);
}

/** Includes the files in split subfolders, such as `test/a.csv` and `data/test/a.csv`. */
async function listFiles(folder: string, depth = 2): Promise<string[]> {
  const names = await readdir(folder);
  for (const name of depth > 0 ? names.filter(isPartFolder) : []) {
    if (!(await stat(join(folder, name))).isDirectory()) continue;
    for (const inner of await listFiles(join(folder, name), depth - 1)) names.push(`${name}/${inner}`);
  }
  return names;
}

/**
 * Reads an experiment's datasets, except the catalogue's, which the page downloads and stores itself.
 * A null folder means that the paths came from a link, so no file is read.
 */
export async function readDatasets(
  experiment: Experiment,
  folders: Record<DatasetRole, string | null>,
  network: Network,
): Promise<DatasetInputs> {
  const sets: OpenedDataset[] = [];
  const paths: string[] = [];
  const open = (reference: DatasetReference, role: DatasetRole, folder = folders[role]): Promise<OpenedDataset> =>
    openDataset(reference, role, { folder: folder ?? ".", network, paths });

  /** Returns null to leave a dataset to the page. The profile may have a copy of a pinned dataset that has moved. */
  async function tryOpen(reference: DatasetReference, role: DatasetRole): Promise<OpenedDataset | null> {
    const { source, pin } = reference;
    if (sourceKind(source) === "catalogue") return null;
    const folder = folders[role];
    if (sourceKind(source) === "file" && (folder === null || (pin !== null && !existsSync(resolve(folder, source)))))
      return null;
    return open(reference, role).catch((error: unknown) => {
      if (pin === null || !(error instanceof DownloadError)) throw error;
      return null;
    });
  }

  /** Tries the questions' mapping first, because examples are usually saved in the same format. */
  async function openDemos(demos: DatasetReference, scored: DatasetReference): Promise<OpenedDataset | null> {
    const mapping = scored.classes ? { ...scored.mapping, answerAs: "class" as const } : scored.mapping;
    if (demos.mapping || demos.pin !== null || !mapping) return tryOpen(demos, "demos");
    return tryOpen({ ...demos, mapping }, "demos").catch((error: unknown) => {
      if (!(error instanceof AmbiguousDataError)) throw error;
      return tryOpen(demos, "demos");
    });
  }

  const datasets = [];
  for (const spec of experiment.datasets) {
    const scored = await tryOpen(spec, "questions");
    const givenDemos = spec.demos && (await openDemos(spec.demos, spec));
    if (scored && spec.demos) scored.summary.demos = null;
    // The dataset's own examples are another split at the path that the user gave.
    const openOwnDemos = (demos: DatasetReference): Promise<OpenedDataset> =>
      open({ ...demos, source: spec.source }, "demos", folders.questions);
    sets.push(...(scored ? await withOwnDemos(scored, openOwnDemos) : []), ...(givenDemos ? [givenDemos] : []));
    const demos =
      givenDemos?.summary.reference ?? (spec.demos && withoutPath(spec.demos)) ?? scored?.summary.demos ?? null;
    datasets.push({ ...withoutPath(spec), ...scored?.summary.reference, demos });
  }
  return { experiment: { ...experiment, datasets }, sets, paths };
}

/** Reduces a file's path to its name. The profile finds a stored file by its pin. */
export function withoutPath<Reference extends DatasetReference>(reference: Reference): Reference {
  return sourceKind(reference.source) === "file"
    ? { ...reference, source: sourceOfFile(basename(reference.source)) }
    : reference;
}
