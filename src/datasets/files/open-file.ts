import { gunzip } from "../../io/gzip.ts";
import { type LimitCounter, limitCounter } from "../../io/limit-counter.ts";
import { type ArchiveMember, openArchive } from "./archives/open-archive.ts";
import { detectFormat } from "./detect-format.ts";
import { checkArchiveDepth, checkSize, checkUnpackedSize } from "./limits.ts";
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
  const openMember = async ({ path, read }: ArchiveMember): Promise<Sheet[]> =>
    open({ ...file, name: path, bytes: await read() }, inside);
  switch (detectFormat(bytes)) {
    case "gzip":
      return open({ ...file, name: name.replace(/\.gz$/i, ""), bytes: await gunzip(bytes, unpacked) }, inside);
    case "tar":
      return openArchive(await (await import("./archives/tar.ts")).listTarMembers(bytes), openMember);
    case "zip": {
      const members = await (await import("./archives/zip.ts")).listZipMembers(bytes, unpacked);
      const workbook = members.find(({ path }) => WORKBOOK_PATH.test(path));
      if (!workbook) return openArchive(members, openMember);
      return (await import("./xlsx/workbook.ts")).openWorkbook(workbook.path, members);
    }
    case "parquet":
      return [await (await import("./parquet/open-parquet.ts")).openParquet(bytes, unpacked)];
    case "text":
      return (await import("./open-text-file.ts")).openText(file, settings);
  }
}
