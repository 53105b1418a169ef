import { type FileEntry, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { InputError } from "../../../core/errors.ts";
import { withDamagedFileError } from "../../../io/damaged-file.ts";
import { collectBytes } from "../../../io/gzip.ts";
import { type LimitCounter, limitCounter } from "../../../io/limit-counter.ts";
import { SAVE_AS_ADVICE } from "../detect-format.ts";
import { checkMembers, checkUnpackedSize } from "../limits.ts";
import type { ArchiveMember } from "./open-archive.ts";

const KIND = "zip archive or workbook";
const STORED = 0;
const DEFLATED = 8;

/** Document formats that are zip archives, keyed by a member that identifies each. */
const OTHER_DOCUMENTS: Record<string, string> = {
  "word/document.xml": "a Word document (.docx)",
  "ppt/presentation.xml": "a PowerPoint presentation",
  "xl/workbook.bin": "a binary workbook (.xlsb)",
  "META-INF/manifest.xml": "an OpenDocument file, such as .ods",
  "Index/Document.iwa": "a Numbers or Pages document",
};

export async function listZipMembers(bytes: Uint8Array, unpacked: LimitCounter): Promise<ArchiveMember[]> {
  const members: ArchiveMember[] = [];
  const count = limitCounter(checkMembers);
  await withDamagedFileError(KIND, async () => {
    const zip = new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false, checkCrc32: true });
    for await (const entry of zip.getEntriesGenerator()) {
      count(1);
      if (entry.directory) continue;
      // Cached, so that a second read does not count towards the size limit.
      let content: Promise<Uint8Array> | undefined;
      members.push({ path: entry.filename.replaceAll("\\", "/"), read: () => (content ??= unzip(entry, unpacked)) });
    }
  });
  for (const [mark, kind] of Object.entries(OTHER_DOCUMENTS)) {
    if (members.some(({ path }) => path === mark)) throw new InputError(`it is ${kind}. ${SAVE_AS_ADVICE}`);
  }
  return members;
}

async function unzip(entry: FileEntry, unpacked: LimitCounter): Promise<Uint8Array> {
  if (entry.encrypted) throw new InputError("it is protected by a password. Unpack it first.");
  if (![STORED, DEFLATED].includes(entry.compressionMethod)) {
    throw new InputError("it is zipped by a method other than Deflate. Unpack it first.");
  }
  checkUnpackedSize(entry.uncompressedSize);
  return withDamagedFileError(KIND, () => collectBytes((sink) => entry.getData(sink), unpacked));
}
