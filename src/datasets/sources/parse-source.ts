// Parses, classifies and names a dataset's `source`: a catalogue name, `hf:owner/name`, a URL or a file.
import type { DatasetReference } from "../parsed-dataset.ts";
import { catalogueSet } from "./catalogue.ts";

export const HUB_PREFIX = "hf:";

/** Outside Windows, a backslash may be part of a file name. The page sees only names, never paths. */
const PATH_SEPARATOR = (globalThis as { process?: { platform: string } }).process?.platform === "win32" ? /[/\\]/ : "/";

/** A dataset's page on Hugging Face. Captures its id, and any config and split that the viewer shows. */
const HUB_PAGE =
  /^(?:https:\/\/(?:huggingface\.co|hf\.co)|hf:\/)\/datasets\/([\w.-]+\/[\w.-]+)(?:\/viewer(?:\/([^/?#]+)(?:\/([^/?#]+))?)?|\/tree\/main)?\/?(?:[?#].*)?$/;
const GOOGLE_SHEET =
  /^https?:\/\/docs\.google\.com\/spreadsheets(?:\/u\/\d+)?\/d\/((?:e\/)?[\w-]+)(?:\/(?:edit|view|htmlview|preview|pubhtml)?)?$/;
const RAW_URLS: [page: RegExp, raw: string][] = [
  [/^https?:\/\/(?:www\.)?github\.com\/([^/]+\/[^/]+)\/(?:blob|raw)\/(.+)$/, "https://raw.githubusercontent.com/$1/$2"],
  [/^https?:\/\/gist\.github\.com\/([^/]+\/[0-9a-f]+)\/?$/, "https://gist.githubusercontent.com/$1/raw"],
  [/^(https:\/\/huggingface\.co\/datasets\/[^/]+\/[^/]+)\/(?:blob|raw)\/(.+)$/, "$1/resolve/$2"],
];

type SourceKind = "catalogue" | "hub" | "address" | "file";
type Named = Pick<DatasetReference, "source" | "config" | "split">;

export function sourceKind(source: string): SourceKind {
  if (catalogueSet(source)) return "catalogue";
  if (/^https?:\/\//i.test(source)) return "address";
  return source.startsWith(HUB_PREFIX) ? "hub" : "file";
}

/** The `source` for a user's file. Adds "./" if the name could be mistaken for another kind of source. */
export function sourceOfFile(fileName: string): string {
  return sourceKind(parseSource(fileName).source) === "file" ? fileName : `./${fileName}`;
}

export function isHubId(text: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(text);
}

/** Splits the config from `mmlu:anatomy` or `hf:owner/name:config`, and turns a Hub page's URL into an `hf:` source. */
export function parseSource(text: string): Named {
  const [, id, ...viewed] = HUB_PAGE.exec(text) ?? [];
  const [config, split] = viewed.map((part: string | undefined) => part && tryDecodeUri(part));
  if (id) return { source: HUB_PREFIX + id, ...(config && { config }), ...(split && { split }) };
  const [, repository, revision = "main", path] =
    /^hf:\/\/datasets\/([^/]+\/[^/@]+)(?:@([^/]+))?\/(.+)$/.exec(text) ?? [];
  if (path) return { source: `https://huggingface.co/datasets/${repository}/resolve/${revision}/${path}` };

  const [, source = "", part] = /^(hf:[^:]+|[^:]+):(.+)$/.exec(text) ?? [];
  return part && ["catalogue", "hub"].includes(sourceKind(source)) ? { source, config: part } : { source: text };
}

/** A dataset's default name in results. */
export function datasetName({ source, config, split }: Named): string {
  const kind = sourceKind(source);
  const last = kind === "address" ? fileNameOfUrl(source) : (source.split(PATH_SEPARATOR).findLast(Boolean) ?? "");
  const base = kind === "hub" ? last : last.replace(/(?<=.)(\.[^.]*)?\.gz$|(?<=.)\.[^.]*$/i, "");
  return [base || source, config, split].filter(Boolean).join("-");
}

export function fileNameOfUrl(address: string): string {
  const parts = address.replace(/[?#].*$/, "").split("/");
  if (parts[2] === "docs.google.com") return "Google Sheet";
  const last = tryDecodeUri(parts.findLast(Boolean) ?? address);
  // The id may be all that keeps the file secret, and names appear in shared links, so the id is shortened.
  if (parts[2] === "gist.github.com" && /^[0-9a-f]{20,}$/.test(last)) return `gist-${last.slice(0, 4)}`;
  return looksLikeToken(last) ? `file-${last.slice(0, 4)}` : last;
}

/** Whether a path segment looks like a secret sharing token: no extension, and a long run of letters and digits. */
export function looksLikeToken(part: string): boolean {
  const runs = part.match(/[a-z\d]{12,}/gi) ?? [];
  return !/\.[a-z]{2,7}$/i.test(part) && runs.some((run) => /\d/.test(run) && /[a-z]/i.test(run));
}

/** The raw file's URL for a GitHub, Gist, Hugging Face or Google Sheets page. Other URLs are unchanged. */
export function rawFileUrl(address: string): string {
  const path = address.replace(/[?#].*$/, "");
  for (const [page, raw] of RAW_URLS) if (page.test(path)) return path.replace(page, raw);

  const sheet = GOOGLE_SHEET.exec(path)?.[1];
  if (!sheet) return address;
  const tab = /[?#&](gid=\d+)/.exec(address)?.[1];
  const query = sheet.startsWith("e/") ? "pub?output=csv" : "export?format=csv";
  return `https://docs.google.com/spreadsheets/d/${sheet}/${query}${tab ? `&${tab}` : ""}`;
}

function tryDecodeUri(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
