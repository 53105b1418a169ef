import { InputError } from "../../core/errors.ts";
import { at } from "../../core/lists.ts";
import { isDataFile, type ArchiveMember, memberSheet } from "./archives/members.ts";
import { type LimitCounter, limitCounter } from "../../io/limit-counter.ts";
import { checkArchiveDepth, checkSize, checkUnpackedSize } from "./limits.ts";
import { detectFormat } from "./detect-format.ts";
import { gunzip } from "../../io/gzip.ts";
import type { NamedBytes, Sheet, TextSettings } from "./table.ts";

const WORKBOOK_PATH = /^xl\/workbook\d*\.xml$/i;

interface OpenContext {
  settings: TextSettings;
  /** Counts every byte unpacked from the outermost file. */
  unpacked: LimitCounter;
  /** How many layers of gzip, zip or tar are around the current file. */
  layers: number;
}

/**
 * Returns a file's tables: at least one, the likeliest first. The format is detected from the content. The messages of
 * `InputError`s from here and from `Sheet.read` are worded to follow "Cannot read NAME: ".
 */
export async function openFile(file: NamedBytes, settings: TextSettings): Promise<Sheet[]> {
  checkSize(file.bytes.length);
  return open(file, { settings, unpacked: limitCounter(checkUnpackedSize), layers: 0 });
}

async function open(file: NamedBytes, context: OpenContext): Promise<Sheet[]> {
  const { name, bytes } = file;
  const { settings, unpacked, layers } = context;
  checkArchiveDepth(layers);
  const inside = { ...context, layers: layers + 1 };
  switch (detectFormat(bytes)) {
    case "gzip":
      return open({ ...file, name: name.replace(/\.gz$/i, ""), bytes: await gunzip(bytes, unpacked) }, inside);
    case "tar":
      return openArchive(await (await import("./archives/tar.ts")).listTarMembers(bytes), file, inside);
    case "zip": {
      const members = await (await import("./archives/zip.ts")).listZipMembers(bytes, unpacked);
      const workbook = members.find(({ path }) => WORKBOOK_PATH.test(path));
      if (!workbook) return openArchive(members, file, inside);
      return (await import("./xlsx/workbook.ts")).openWorkbook(workbook.path, members);
    }
    case "parquet":
      return [await (await import("./parquet/open-parquet.ts")).openParquet(bytes, unpacked)];
    case "text":
      return (await import("./open-text-file.ts")).openText(file, settings);
  }
}

async function openArchive(members: ArchiveMember[], archive: NamedBytes, context: OpenContext): Promise<Sheet[]> {
  const openMember = async ({ path, read }: ArchiveMember): Promise<Sheet[]> =>
    open({ ...archive, name: path, bytes: await read() }, context);
  const files = members.filter(({ path }) => isDataFile(path));
  if (files.length === 0) throw new InputError("it is an archive with no CSV, JSON, Parquet or xlsx file in it.");
  if (files.length > 1) return files.map((member) => memberSheet(member, openMember));

  // A single member has to be unpacked anyway, so all its tables can be listed.
  const only = at(files, 0);
  const sheets = await openMember(only);
  // Among several tables, a null name marks a whole JSON object, so the name has to stay null.
  const unnamed = sheets.length > 1 ? null : only.path;
  return sheets.map((sheet) => ({ ...sheet, name: sheet.name === null ? unnamed : `${only.path}/${sheet.name}` }));
}
