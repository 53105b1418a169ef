// Sets that come in configs and splits, each of one or more files.
import { groupBy } from "../../core/lists.ts";
import { nearest } from "../../core/format-text.ts";
import type { Reference } from "../dataset.ts";
import { listed, quoted } from "../shapes/values.ts";
import { AmbiguousDataError } from "../errors.ts";

/** What the questions are for. */
export type Role = "questions" | "demos";

/** By config, then by split. */
export type Listing<File> = Map<string, Map<string, File[]>>;

export interface Chosen<File> {
  config: string;
  split: string;
  files: File[];
  /** The split that examples come from, if the set has one besides this. */
  demos: string | null;
  configs: string[];
  splits: string[];
}

/** In order of preference. */
export const USUAL: Record<Role, string[]> = {
  questions: ["test", "validation", "valid", "val", "dev", "eval"],
  demos: ["train", "dev", "validation", "valid", "val"],
};
const SPLIT_IN_PATH = /(?<![a-z])(train|test|validation|valid|val|dev)(?![a-z])/gi;
/** Where a split is there in several formats, the first of these is read. */
const FORMATS = ["parquet", "jsonl", "ndjson", "json", "csv", "tsv", "xlsx"];

/** Whether a subfolder holds a part of its folder's set, as MMLU's `test` and Hugging Face's `data` do. */
export function isPartFolder(name: string): boolean {
  return name === "data" || name.replace(SPLIT_IN_PATH, "") === "";
}

/** Of a folder's files, by their paths inside it. Subfolders count only if no file at the top names a split. */
export function filesOfSet<File extends { name: string }>(files: readonly File[]): File[] {
  const top = files.filter(({ name }) => !name.includes("/"));
  const hasSplits = [
    ...(listingOf(top, ({ name }) => name)
      .get("default")
      ?.keys() ?? []),
  ].some((split) => split !== "all");
  return hasSplits ? top : files.filter(({ name }) => name.split("/").slice(0, -1).every(isPartFolder));
}

/** Sorts files by what their paths say. Those that hold no table are passed over. */
export function listingOf<File>(files: readonly File[], pathOf: (file: File) => string): Listing<File> {
  const described = files.flatMap((file) => {
    const path = pathOf(file);
    const format = FORMATS.indexOf(/\.(\w+)(\.gz)?$/.exec(path.toLowerCase())?.[1] ?? "");
    if (format < 0 || /(^|\/)(\.|~\$|dataset_(infos?|dict)\.json$|state\.json$)/.test(path)) return [];
    const folders = path
      .split("/")
      .slice(0, -1)
      .filter((folder) => folder !== "data" && folder.replace(SPLIT_IN_PATH, "") !== "");
    const split = path.match(SPLIT_IN_PATH)?.at(-1)?.toLowerCase() ?? "all";
    return [{ file, path, format, config: folders.join("/") || "default", split }];
  });
  described.sort((a, b) => a.format - b.format || a.path.localeCompare(b.path, "en", { numeric: true }));

  const inOneFormat = (same: typeof described): File[] =>
    same.filter(({ format }) => format === same[0]?.format).map(({ file }) => file);
  return new Map(
    Array.from(
      groupBy(described, ({ config }) => config),
      ([config, ofConfig]) => {
        const splits = Array.from(
          groupBy(ofConfig, ({ split }) => split),
          ([split, same]) => [split, inOneFormat(same)] as const,
        );
        return [config, new Map(splits)];
      },
    ),
  );
}

export function choose<File>(
  listing: Listing<File>,
  wanted: Pick<Reference, "config" | "split">,
  role: Role,
): Chosen<File> {
  const configs = [...listing.keys()];
  const config = pick("config", wanted.config, configs, ["default"], { configs });
  const bySplit = listing.get(config) ?? new Map<string, File[]>();
  const splits = [...bySplit.keys()];
  const split = pick("split", wanted.split, splits, USUAL[role], { configs, splits });
  const demos = USUAL.demos.find((name) => name !== split && splits.includes(name)) ?? null;
  return { config, split, files: bySplit.get(split) ?? [], demos, configs, splits };
}

export function pick(
  key: "config" | "split",
  wanted: string | undefined,
  names: readonly string[],
  usual: readonly string[],
  findings: AmbiguousDataError["findings"],
): string {
  const name =
    wanted === undefined
      ? (usual.find((one) => names.includes(one)) ?? (names.length === 1 ? names[0] : undefined))
      : (names.find((one) => one === wanted) ?? names.find((one) => one.toLowerCase() === wanted.toLowerCase()));
  if (name !== undefined) return name;
  const problem =
    wanted === undefined
      ? `it has several ${key}s.`
      : `it has no ${key} ${quoted(wanted)}. Did you mean ${quoted(nearest(wanted, names))}?`;
  throw new AmbiguousDataError(problem, `--${key} takes ${listed(names)}.`, findings);
}
