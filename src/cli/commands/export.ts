import { createWriteStream, existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { InputError } from "../../core/errors.ts";
import { exportRun, parseFormat } from "../../exports/export-run.ts";
import { EXPORT_FORMATS, type ExportOptions } from "../../exports/formats.ts";
import { hasPrompts, otherPromptNote } from "../../exports/lm-eval.ts";
import type { RunFile } from "../../results/run-file/run-file.ts";
import { SUSPECTS_ONLY } from "../../results/suspect-questions.ts";
import { openHeadless } from "../browser/headless.ts";
import { profileFolder, releaseSpace } from "../browser/profile.ts";
import { readRunFile, readVerifiedRunFile } from "../inputs/read-run-source.ts";
import { checkOutput, runFilePath, writeOutput } from "../output/write-file.ts";

const RUN_ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

interface ExportFlags extends ExportOptions {
  format: string;
  out?: string;
  profile?: string;
}

export function exportCommand(page: string): Command {
  return new Command("export")
    .description("write a run as CSV, Markdown, LaTeX or lm-evaluation-harness's files")
    .argument("<run.json|id>", "a run file, or the id of a run that the command has stored")
    .requiredOption("--format <name>", `required: one of ${Object.keys(EXPORT_FORMATS).join(", ")}`)
    .option("--out <path>", "the file to write in place of standard output; for lm-eval, a folder")
    .option("--details", "Markdown and LaTeX: every table, and not only the results")
    .option("--by <column>", "Markdown and LaTeX: also split the accuracy by a column of the questions' file")
    .option("--decimal-comma", "CSV: semicolons between cells, and commas in numbers")
    .option(
      "--with-addresses",
      "keep your server's address, its model's path and any address of questions that holds an access token",
    )
    .option("--profile <folder>", "the folder in which the command stored that run")
    .action((input: string, flags: ExportFlags) => exportFile(page, input, flags));
}

async function exportFile(page: string, input: string, flags: ExportFlags): Promise<void> {
  const { format: name, out, profile, ...options } = flags;
  const format = parseFormat(name);
  const isFolder = format === "lm-eval";
  if (isFolder && out === undefined) throw new InputError("lm-eval is several files. Name a folder with --out.");
  if (flags.by !== undefined && format !== "markdown" && format !== "latex")
    throw new InputError("--by is for markdown and latex. questions-csv has every column already.");
  const isStored = RUN_ID.test(input) && !existsSync(input);
  const run = await (isStored ? readStoredRun(page, input, profileFolder({ profile })) : readVerifiedRunFile(input));
  for (const { path, content } of await exportRun(run, format, options)) {
    if (out === undefined) {
      for await (const part of content.stream()) process.stdout.write(part);
      continue;
    }
    const requested = isFolder ? join(out, path) : out;
    await checkOutput(requested, isStored ? [] : [input], run.experiment);
    const target = format === "run" ? await runFilePath(requested, run) : requested;
    await writeOutput(target, (temporary) => pipeline(content.stream(), createWriteStream(temporary)));
    console.error(`Wrote ${target}`);
  }
  const note = format === "suspects-csv" ? SUSPECTS_ONLY : isFolder && otherPromptNote(run);
  if (note) console.error(`Note: ${note}`);
  if (isFolder && !hasPrompts(run.arms))
    console.error(
      'Note: the prompts are given without a chat template. "winnow run --with-prompts" records exact ones.',
    );
}

async function readStoredRun(page: string, id: string, profile: string): Promise<RunFile> {
  await releaseSpace(profile);
  const folder = await mkdtemp(join(tmpdir(), "winnow-"));
  try {
    const headless = await openHeadless({ page, profile });
    await headless.save(id, join(folder, id), true).finally(() => headless.close());
    return await readRunFile(join(folder, id));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
