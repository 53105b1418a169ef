import { constants } from "node:fs";
import { access, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, format, parse, resolve } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";
import { isFile, listDatasetUses } from "../../experiment/dataset-uses.ts";
import type { Experiment } from "../../experiment/schema.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { readRunJson } from "../inputs/read-run-source.ts";

/** Throws before the run if its file could not be written afterwards. Creates the file's folder. */
export async function checkOutput(path: string, inputs: readonly string[], experiment: Experiment): Promise<void> {
  const refuse = (cause: string): InputError =>
    new InputError(`Cannot write --out ${path}: ${cause}. Choose another file.`);
  if (path === "-") throw refuse("standard output is for the table");
  const existing = await stat(path).catch(() => null);
  if (existing?.isDirectory() || !/[^/\\]$/.test(path)) throw refuse("it is a folder");
  for (const input of existing ? inputs : []) {
    const { dev, ino } = await stat(input);
    if (dev === existing?.dev && ino === existing.ino) throw refuse("this run's input is read from it");
  }
  if (existing?.isFile() && (await isQuestionFile(path, experiment)))
    throw refuse("the run's questions came from a file or folder of that name");
  try {
    await mkdir(dirname(path), { recursive: true });
    if (existing) await access(path, constants.W_OK);
    // Write a test file: permissions do not reveal a full disk, an overlong name, or a folder such as /proc.
    if (!existing || existing.isFile())
      await withTemporaryFile(existing ? await realpath(path) : path, (temporary) => writeFile(temporary, "{}"));
  } catch (error) {
    throw refuse(messageOf(error));
  }
}

/** An experiment stores only its dataset files' names, so any file of such a name counts, except a run file. */
async function isQuestionFile(path: string, experiment: Experiment): Promise<boolean> {
  const names = [resolve(path), await realpath(path)].flatMap((file) => [basename(file), basename(dirname(file))]);
  const isNamed = listDatasetUses(experiment).some(
    ({ reference }) => isFile(reference) && names.includes(basename(reference.source)),
  );
  return isNamed && !("experiment" in (await readRunJson(path).catch(() => ({}))));
}

/** An unfinished run may replace only an earlier state of the same run. Otherwise its file goes beside `out`. */
export async function runFilePath(out: string, { id, status }: RunRecord): Promise<string> {
  const existing = await stat(out).catch(() => null);
  if (status === "finished" || !existing?.isFile() || existing.size === 0) return out;
  const earlier: Partial<RunRecord> = await readRunJson(out).catch(() => ({}));
  if (earlier.id === id && earlier.status !== "finished") return out;
  const { dir, name, ext } = parse(out);
  const beside = format({ dir, name: `${name}.unfinished-${id.replace(/\W/g, "").slice(0, 8)}`, ext });
  console.error(`Note: ${out} is left as it was. This unfinished run goes to ${beside}.`);
  return beside;
}

/** Writes atomically, so a failure leaves an existing file intact. */
export async function writeOutput(path: string, write: (path: string) => Promise<void>): Promise<void> {
  const existing = await stat(path).catch(() => null);
  // A pipe or a device is written to, not replaced.
  if (existing && !existing.isFile()) return write(path);
  const target = existing ? await realpath(path) : path;
  await withTemporaryFile(target, (temporary) => write(temporary).then(() => rename(temporary, target))).catch(
    (cause: unknown) => {
      throw new Error(`Could not write ${path} (${messageOf(cause)}).`, { cause });
    },
  );
}

async function withTemporaryFile(target: string, use: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = `${target}.${process.pid}.partial`;
  try {
    await use(temporary);
  } finally {
    await rm(temporary, { force: true });
  }
}
