// A stored run as the one file that a page can have the browser save.
import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { at } from "../core/lists.ts";
import type { Site } from "../io/download.ts";
import { type ExportedFile, type ExportFormat, type ExportOptions, fileStemOf } from "../exports/formats.ts";
import type { TemplateOf } from "../exports/lm-eval.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { exportRun } from "../exports/export-run.ts";

export async function downloadOf(
  run: RunFile,
  format: ExportFormat,
  options: ExportOptions,
  site: Site,
): Promise<ExportedFile> {
  const templateOf: TemplateOf = async (model) => {
    const { render, problem } = await (await import("../session/prompt-renderers.ts")).rendererFor(model, site);
    return problem === null ? render : null;
  };
  const files = await exportRun(run, format, { ...options, templateOf });
  return files.length === 1 ? at(files, 0) : { path: `${fileStemOf(run)}-${format}.zip`, content: await zipOf(files) };
}

async function zipOf(files: readonly ExportedFile[]): Promise<Blob> {
  const zip = new ZipWriter(new BlobWriter("application/zip"), { useWebWorkers: false });
  for (const { path, content } of files) await zip.add(path, new BlobReader(content));
  return zip.close();
}
