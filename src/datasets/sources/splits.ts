// Groups a dataset's files by config and split, and chooses among them.
import { at, getOrMake, groupBy } from "../../core/lists.ts";
import { AmbiguousDataError, type Findings, unknownNameError } from "../errors.ts";
import type { DatasetReference } from "../parsed-dataset.ts";
import { quoteList } from "../quote-for-messages.ts";

/** Whether the questions are scored or used as examples. */
export type DatasetRole = "questions" | "demos";

/** By config, then by split. */
export type SplitListing<File> = Map<string, Map<string, File[]>>;

export interface ChosenSplit<File> {
  /** Absent for a catalogue dataset that has no configs. */
  config?: string;
  split: string;
  files: File[];
  /** The split that examples come from, if the dataset has a suitable one other than `split`. */
  demos: string | null;
  configs: string[];
  splits: string[];
}

/** The default splits for each role, in order of preference. */
export const DEFAULT_SPLITS: Record<DatasetRole, string[]> = {
  questions: ["test", "validation", "valid", "val", "dev", "eval"],
  demos: ["train", "dev", "validation", "valid", "val"],
};
const SPLIT_IN_PATH = /(?<![a-z])(train|test|validation|valid|val|dev)(?![a-z])/gi;
/** If a split exists in several formats, the earliest in this list is read. */
const FORMATS = ["parquet", "jsonl", "ndjson", "json", "csv", "tsv", "xlsx"];

/** Whether a subfolder belongs to its parent's dataset, as MMLU's `test` and Hugging Face's `data` do. */
export function isPartFolder(name: string): boolean {
  return name === "data" || name.replace(SPLIT_IN_PATH, "") === "";
}

/** Selects a folder's dataset files by relative path. Subfolders count only if no top-level file names a split. */
export function selectDatasetFiles<File extends { name: string }>(files: readonly File[]): File[] {
  const top = files.filter(({ name }) => !name.includes("/"));
  const splits = groupBySplit(top, ({ name }) => name).get("default");
  const hasSplits = [...(splits?.keys() ?? [])].some((split) => split !== "all");
  return hasSplits ? top : files.filter(({ name }) => name.split("/").slice(0, -1).every(isPartFolder));
}

/** Groups files by the config and split in their paths. Files that are not tables are skipped. */
export function groupBySplit<File>(files: readonly File[], pathOf: (file: File) => string): SplitListing<File> {
  const described = files.flatMap((file) => {
    const path = pathOf(file);
    const format = FORMATS.indexOf(/\.(\w+)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? "");
    if (format < 0 || /(^|\/)(\.|~\$|dataset_(infos?|dict)\.json$|state\.json$)/.test(path)) return [];
    const folders = path.split("/").slice(0, -1);
    const config = folders.filter((folder) => !isPartFolder(folder)).join("/") || "default";
    const split = path.match(SPLIT_IN_PATH)?.at(-1)?.toLowerCase() ?? "all";
    return [{ file, path, format, config, split }];
  });
  described.sort((a, b) => a.format - b.format || a.path.localeCompare(b.path, "en", { numeric: true }));

  const listing: SplitListing<File> = new Map();
  for (const same of groupBy(described, ({ config, split }) => `${config}/${split}`).values()) {
    const { config, split, format } = at(same, 0);
    const inBestFormat = same.filter((other) => other.format === format).map(({ file }) => file);
    getOrMake(listing, config, () => new Map()).set(split, inBestFormat);
  }
  return listing;
}

export function chooseSplit<File>(
  listing: SplitListing<File>,
  wanted: Pick<DatasetReference, "config" | "split">,
  role: DatasetRole,
): ChosenSplit<File> {
  const configs = [...listing.keys()];
  const config = pickName("config", wanted.config, ["default"], { configs });
  const bySplit = listing.get(config) ?? new Map<string, File[]>();
  const splits = [...bySplit.keys()];
  const split = pickName("split", wanted.split, DEFAULT_SPLITS[role], { configs, splits });
  const demos = DEFAULT_SPLITS.demos.find((name) => name !== split && splits.includes(name)) ?? null;
  return { config, split, files: bySplit.get(split) ?? [], demos, configs, splits };
}

/** The name that the user wants, in any case, or else the first of the `usual` names, or the only name. */
export function pickName(
  key: "config" | "split",
  wanted: string | undefined,
  usual: string[],
  offered: Findings,
): string {
  const names = (key === "config" ? offered.configs : offered.splits) ?? [];
  const name =
    wanted === undefined
      ? (usual.find((one) => names.includes(one)) ?? (names.length === 1 ? names[0] : undefined))
      : (names.find((one) => one === wanted) ?? names.find((one) => one.toLowerCase() === wanted.toLowerCase()));
  if (name !== undefined) return name;
  if (wanted !== undefined) throw unknownNameError(key, wanted, names, `--${key}`, offered);
  throw new AmbiguousDataError(`it has several ${key}s.`, `--${key} takes ${quoteList(names)}.`, offered);
}
