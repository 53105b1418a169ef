import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { at } from "../core/lists.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { type ExportedFile, type ExportFormat, fileStem } from "./formats.ts";

/** A page can download only one file at a time, so several files are zipped. */
export async function asDownload(
  run: RunFile,
  format: ExportFormat,
  files: readonly ExportedFile[],
): Promise<ExportedFile> {
  if (files.length === 1) return at(files, 0);
  const zip = new ZipWriter(new BlobWriter("application/zip"), { useWebWorkers: false });
  for (const { path, content } of files) await zip.add(path, new BlobReader(content));
  return { path: `${fileStem(run)}-${format}.zip`, content: await zip.close() };
}
