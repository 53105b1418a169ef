// The user's own data, which the command reads itself and hands to the page.
import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { nearest } from "../../core/format-text.ts";
import type { DatasetReference } from "../../datasets/dataset.ts";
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
import { AmbiguousDataError } from "../../datasets/errors.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { DownloadError } from "../../io/download.ts";
import { readInput } from "./read-file.ts";

export interface ReadDatasets {
  /** It refers to files by name and pin, and holds no path of the user's. */
  experiment: Experiment;
  sets: OpenedDataset[];
  /** Of the files that were read. */
  paths: string[];
}

/** Opens any source. A path starts at `folder`, and is added to `paths`. */
export async function openDataset(
  reference: DatasetReference,
  role: DatasetRole,
  { folder, network, paths = [] }: { folder: string; network: Network; paths?: string[] },
): Promise<OpenedDataset> {
  const { source } = reference;
  if (sourceKind(source) !== "file") return openRemote(reference, role, network);
  const path = resolve(folder, source);
  const facts = await stat(path).catch(() => null);
  if (!facts) {
    const names = CATALOGUE.map(({ name }) => name);
    const hub = isHubId(source) ? ` For the dataset on Hugging Face, give ${HUB_PREFIX}${source}.` : "";
    const set = /^[\w-]+$/.test(source) ? ` Did you mean the set "${nearest(source, names)}"?` : "";
    throw new InputError(`There is no file ${path}. Check the path, or name a set from "winnow datasets".${hub}${set}`);
  }

  const [root, names] = facts.isDirectory() ? [path, await namesIn(path)] : [dirname(path), [basename(path)]];
  const files: LocalFile[] = [];
  for (const name of names) {
    const file = join(root, name);
    const found = await stat(file).catch(() => null);
    if (!found || found.isDirectory()) continue;
    files.push({ name, size: found.size, bytes: () => readInput(file, "Check the path.") });
    paths.push(file);
  }
  return openLocal({ ...reference, source: sourceOfFile(basename(path)) }, role, files, network);
}

/** With those in its folders of splits, such as `test/a.csv` and `data/test/a.csv`. */
async function namesIn(folder: string, depth = 2): Promise<string[]> {
  const names = await readdir(folder);
  for (const name of depth > 0 ? names.filter(isPartFolder) : []) {
    if (!(await stat(join(folder, name))).isDirectory()) continue;
    for (const inner of await namesIn(join(folder, name), depth - 1)) names.push(`${name}/${inner}`);
  }
  return names;
}

/**
 * Reads what an experiment names, except the catalogue's sets: the page keeps those in the profile.
 * Where a folder is null, the names are not the user's own, and no file is read.
 */
export async function readDatasets(
  experiment: Experiment,
  folders: Record<DatasetRole, string | null>,
  network: Network,
): Promise<ReadDatasets> {
  const sets: OpenedDataset[] = [];
  const paths: string[] = [];
  const open = (reference: DatasetReference, role: DatasetRole, folder = folders[role]): Promise<OpenedDataset> =>
    openDataset(reference, role, { folder: folder ?? ".", network, paths });

  /** Null where it is left to the page, whose profile may still hold a pinned set that is gone from its place. */
  async function openOwn(reference: DatasetReference, role: DatasetRole): Promise<OpenedDataset | null> {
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

  /** Examples are most often saved the way the questions are. */
  async function openDemos(demos: DatasetReference, { mapping }: DatasetReference): Promise<OpenedDataset | null> {
    if (demos.mapping || demos.pin !== null || !mapping) return openOwn(demos, "demos");
    return openOwn({ ...demos, mapping }, "demos").catch((error: unknown) => {
      if (!(error instanceof AmbiguousDataError)) throw error;
      return openOwn(demos, "demos");
    });
  }

  const datasets = [];
  for (const spec of experiment.datasets) {
    const scored = await openOwn(spec, "questions");
    const given = spec.demos && (await openDemos(spec.demos, spec));
    if (scored && spec.demos) scored.summary.demos = null;
    // The set's own examples lie beside it, under the path that the user gave.
    const openBeside = (demos: DatasetReference): Promise<OpenedDataset> =>
      open({ ...demos, source: spec.source }, "demos", folders.questions);
    sets.push(...(scored ? await withOwnDemos(scored, openBeside) : []), ...(given ? [given] : []));
    const demos = given?.summary.reference ?? (spec.demos && withoutPath(spec.demos)) ?? scored?.summary.demos ?? null;
    datasets.push({ ...withoutPath(spec), ...scored?.summary.reference, demos });
  }
  return { experiment: { ...experiment, datasets }, sets, paths };
}

/** For a file that is left to the profile, which finds it by its pin. */
export function withoutPath<Named extends DatasetReference>(named: Named): Named {
  return sourceKind(named.source) === "file" ? { ...named, source: sourceOfFile(basename(named.source)) } : named;
}
