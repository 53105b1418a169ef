// Opens a dataset reference from any source, and returns its questions and their pin.
import { checkPin } from "../../core/check-pin.ts";
import { InputError, messageOf } from "../../core/errors.ts";
import { counted } from "../../core/format-text.ts";
import { at, sum } from "../../core/lists.ts";
import type { Question } from "../../core/question.ts";
import { DownloadError } from "../../io/download.ts";
import { checkUp, type CheckUp } from "../check-up.ts";
import { type Findings, withSourceName, AmbiguousDataError, withFindings } from "../errors.ts";
import { checkSize } from "../files/limits.ts";
import type { NamedBytes } from "../files/table.ts";
import { type ParsedDataset, computePin, type DatasetReference } from "../parsed-dataset.ts";
import { quoteList, quoted } from "../quote-for-messages.ts";
import { readQuestions } from "../read-questions.ts";
import { withoutOtherColumns } from "../shapes/other-columns.ts";
import { type CatalogueSet, catalogueSet, type Mirror } from "./catalogue.ts";
import { fetchBytes, fetchUserUrl, type Network } from "./fetch-file.ts";
import { rawFileUrl, fileNameOfUrl, HUB_PREFIX, sourceKind } from "./parse-source.ts";
import {
  chooseSplit,
  type ChosenSplit,
  selectDatasetFiles,
  groupBySplit,
  pickName,
  type DatasetRole,
  DEFAULT_SPLITS,
} from "./splits.ts";

/** A dataset's metadata, without its questions. It is stored, and small enough for lists. */
export interface DatasetSummary {
  /** With the pin and all detected settings filled in. */
  reference: DatasetReference & { pin: string };
  /** The default source of examples. */
  demos: DatasetReference | null;
  instruction: string | null;
  /** For a catalogue dataset, the first mirror's URL. A stored copy with another URL is out of date. */
  edition?: string;
  checkUp: CheckUp;
  findings: Findings;
}

export interface OpenedDataset {
  summary: DatasetSummary;
  questions: Question[];
}

/** A local file, not yet read. */
export interface LocalFile {
  /** For a file in a folder, the relative path. */
  name: string;
  size: number;
  bytes: () => Promise<Uint8Array>;
}

/** Opens one file, or several files that may be shards and splits of one dataset. */
export function openLocal(
  given: DatasetReference,
  role: DatasetRole,
  all: readonly LocalFile[],
  network: Network,
): Promise<OpenedDataset> {
  const files = selectDatasetFiles(all);
  return openPreferringLabelled(given, role, async (reference) => {
    if (reference.config !== undefined)
      throw new InputError("it has no configs. A part of a file is chosen as its sheet (--sheet).");
    const listing =
      files.length === 1 && reference.split === undefined ? null : groupBySplit(files, ({ name }) => name);
    if (listing?.size === 0)
      throw new InputError("it has no Parquet, JSON, CSV or xlsx file. Name a file of questions.");
    const chosen = listing && chooseSplit(listing, { split: reference.split }, role);
    const wanted = chosen?.files ?? files;
    checkSize(sum(wanted.map(({ size }) => size)));
    const read = await Promise.all(wanted.map(async ({ name, bytes }) => ({ name, bytes: await bytes() })));

    const names = wanted.map(({ name }) => name);
    const shards = Number(/-of-(\d+)\./.exec(at(names, 0))?.[1] ?? 0);
    const notes = chosen ? [`Read from ${quoteList(names)}.`] : [];
    const advice = "To read all, give their folder, or pick them together.";
    if (names.length < shards) notes.push(`This is only ${names.length} of ${counted(shards, "shard")}. ${advice}`);
    return readUserFiles(reference, read, chosen && { ...chosen, configs: [] }, notes, network);
  });
}

/** Opens a catalogue dataset, a dataset on Hugging Face, or a file at a URL. */
export function openRemote(given: DatasetReference, role: DatasetRole, network: Network): Promise<OpenedDataset> {
  const { source } = given;
  const set = catalogueSet(source);
  return openPreferringLabelled(given, role, async (reference) => {
    if (set) return openFromCatalogue(set, reference, role, network);
    const hub = sourceKind(source) === "hub" ? await import("./hugging-face.ts") : null;
    const chosen =
      hub && chooseSplit(await hub.listHubFiles(source.slice(HUB_PREFIX.length), network), reference, role);
    const files: NamedBytes[] = [];
    for (const url of chosen?.files ?? [rawFileUrl(source)]) {
      const bytesBefore = sum(files.map(({ bytes }) => bytes.length));
      const bytes = await fetchUserUrl({ url, title: fileNameOfUrl(source), bytesBefore }, network);
      files.push({ name: fileNameOfUrl(url), bytes });
    }
    network.onProgress(`Reading ${fileNameOfUrl(source)}`, null);
    return readUserFiles({ ...reference, config: chosen?.config }, files, chosen, [], network);
  });
}

/** Many test splits have no answers. Unless the user named that split, falls back to the next default split. */
function openPreferringLabelled(
  reference: DatasetReference,
  role: DatasetRole,
  open: (reference: DatasetReference) => Promise<OpenedDataset>,
): Promise<OpenedDataset> {
  const hasAnswers = ({ questions }: OpenedDataset): boolean =>
    questions.some(({ gold, goldText }) => gold !== null || goldText);
  return withSourceName(reference.source, async () => {
    const first = await open(reference);
    const { reference: read, findings } = first.summary;
    const split = DEFAULT_SPLITS[role].find((name) => name !== read.split && findings.splits?.includes(name));
    if (reference.split !== undefined || split === undefined || hasAnswers(first)) return first;
    const second = await open({ ...reference, split });
    second.summary.checkUp.notes.push(
      `Its split ${quoted(read.split ?? "")} has no answers, so ${quoted(split)} was read.`,
    );
    return hasAnswers(second) ? second : first;
  });
}

/** Returns the dataset, followed by its example split if it has one. Pins that split in the dataset's summary. */
export async function withOwnDemos(
  scored: OpenedDataset,
  open: (reference: DatasetReference, role: DatasetRole) => Promise<OpenedDataset>,
): Promise<OpenedDataset[]> {
  const { summary } = scored;
  const own = summary.demos;
  if (!own) return [scored];
  try {
    const demos = await open(own, "demos");
    summary.demos = demos.summary.reference;
    return [scored, demos];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    summary.checkUp.notes.push(`Its split ${quoted(own.split ?? "")} gives no examples. ${error.message}`);
    summary.demos = null;
    return [scored];
  }
}

/** Resolves a reference to a config and split of a catalogue dataset. */
export function chooseCatalogueSplit(
  set: CatalogueSet,
  wanted: DatasetReference,
  role: DatasetRole,
): ChosenSplit<Mirror> {
  const configs = [...(set.configs ?? [])];
  if (wanted.config !== undefined && configs.length === 0) throw new InputError("it has no configs to choose from.");
  const config = configs.length > 0 ? pickName("config", wanted.config, configs, { configs }) : undefined;
  const bySplit = set.splits(config ?? "");
  const splits = Object.keys(bySplit);
  const usual = (role === "demos" && set.demos) || set.scored;
  const split = pickName("split", wanted.split, [usual], { configs, splits });
  return { config, split, files: bySplit[split] ?? [], demos: set.demos === split ? null : set.demos, configs, splits };
}

async function openFromCatalogue(
  set: CatalogueSet,
  reference: DatasetReference,
  role: DatasetRole,
  network: Network,
): Promise<OpenedDataset> {
  const chosen = chooseCatalogueSplit(set, reference, role);
  const { configs, splits } = chosen;
  const first = at(chosen.files, 0);
  const failures: string[] = [];
  for (const mirror of chosen.files) {
    const member = mirror.member !== undefined && { sheet: mirror.member };
    const mapping = { ...set.mapping, ...member, ...reference.mapping };
    let contents;
    let arrived = false;
    try {
      const title = URL.canParse(mirror.url) ? `${set.title} (${chosen.split})` : undefined;
      const bytes = await fetchBytes({ ...mirror, title }, network);
      arrived = true;
      const file = { name: fileNameOfUrl(mirror.url), bytes, isUtf8: true };
      contents = await readQuestions([file], mapping, network, reference.classes);
    } catch (error) {
      // A download that fails after the file arrived was of SWE-MC source code, so another mirror would not help.
      if (!(error instanceof InputError || (error instanceof DownloadError && !arrived))) throw error;
      if (error instanceof AmbiguousDataError && reference.mapping) throw error;
      failures.push(`${mirror.url}: ${error instanceof DownloadError ? error.reason : messageOf(error)}`);
      continue;
    }
    // A catalogue set must read the same from every mirror, and their other columns differ.
    contents.questions = contents.questions.map(withoutOtherColumns);
    if (mirror !== first) contents.notes.push(`Its usual address failed, so it was read from ${mirror.url}.`);
    const pinned = { ...reference, config: chosen.config, split: chosen.split };
    const { summary, questions } = await summarise(pinned, contents, chosen, { configs, splits });
    return { summary: { ...summary, edition: first.url }, questions };
  }

  const flags = [
    role === "demos" ? "--demos" : "--dataset",
    fileNameOfUrl(first.url),
    ...(first.member === undefined ? [] : ["--sheet", first.member]),
    ...(set.mapping?.chunks === undefined ? [] : ["--chunks", set.mapping.chunks]),
  ];
  throw new Error(
    `Could not download ${set.title} (${chosen.split}).\n${failures.join("\n")}\n` +
      `Fetch ${first.url} some other way, and drop it on the page as the ${role === "demos" ? "examples" : "questions"} (${flags.join(" ")} gives it to the command).`,
  );
}

async function readUserFiles(
  reference: DatasetReference,
  files: NamedBytes[],
  chosen: ChosenSplit<unknown> | null,
  notes: string[],
  network: Network,
): Promise<OpenedDataset> {
  const offered = chosen ? { configs: chosen.configs, splits: chosen.splits } : {};
  const reading = readQuestions(files, reference.mapping ?? {}, network, reference.classes);
  const { preview, ...contents } = await reading.catch((error: unknown) => {
    throw withFindings(error, offered);
  });
  contents.notes = [...notes, ...contents.notes, ...(contents.unused ?? [])];
  const opened = await summarise({ ...reference, split: chosen?.split }, contents, chosen, { ...offered, preview });
  opened.summary.reference.mapping = contents.mapping;
  return opened;
}

async function summarise(
  wanted: DatasetReference,
  contents: ParsedDataset,
  chosen: { demos: string | null } | null,
  findings: Findings,
): Promise<OpenedDataset> {
  const { source, config, split, mapping, classes } = wanted;
  const named = { source, ...(config !== undefined && { config }) };
  const read = mapping && { mapping };
  const pin = await computePin(contents.questions);
  checkPin("it", wanted.pin, pin, "dataset");
  const summary = {
    reference: { ...named, pin, ...(split !== undefined && { split }), ...read, ...(classes && { classes }) },
    demos: chosen?.demos ? { ...named, pin: null, split: chosen.demos, ...read } : null,
    instruction: contents.instruction,
    checkUp: checkUp(contents),
    findings,
  };
  return { summary, questions: contents.questions };
}
