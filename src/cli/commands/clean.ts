import { basename, resolve } from "node:path";
import { Command } from "commander";
import { counted, megabytes } from "../../core/format-text.ts";
import { sum } from "../../core/lists.ts";
import { builtInModel } from "../../engines/catalogue/built-in-models.ts";
import { folderModelName } from "../../engines/custom-model-source.ts";
import { QUANTIZATIONS } from "../../engines/quantization.ts";
import type { CleanUp, Stored } from "../../worker/driver/clean-up.ts";
import { type HeadlessPage, openHeadless } from "../browser/headless.ts";
import { profileFolder, releaseSpace } from "../browser/profile.ts";
import { deleteDownloadedGguf, listDownloadedGgufs } from "../llama-server/downloads.ts";

interface CleanFlags {
  model?: string[];
  answers?: boolean;
  runs?: boolean;
  profile?: string;
}

export function cleanCommand(page: string): Command {
  return new Command("clean")
    .description("list the stored models, answers and runs, after deleting those that the flags name")
    .option("--model <name...>", "delete a model's files; they are downloaded again when it is next used")
    .option("--answers", "delete the cached answers")
    .option("--runs", "delete every stored run; files written with --out stay")
    .option("--profile <folder>", "the folder in which the command stores them")
    .action(async ({ model = [], answers = false, runs = false, ...flags }: CleanFlags) => {
      const profile = profileFolder(flags);
      await releaseSpace(profile);
      const headless = await openHeadless({ page, profile });
      const remaining = await clean(headless, profile, { models: model, answers, runs }).finally(() =>
        headless.close(),
      );
      console.log(
        `${profile} holds ${megabytes(remaining.bytes)} MB: ${counted(remaining.runs, "run")}, ` +
          `${counted(remaining.answers, "cached answer")} and ${counted(remaining.models.length, "downloaded model")}.`,
      );
      for (const { name, bytes } of remaining.models) console.log(`${name}  ${megabytes(bytes)} MB`);
      for (const id of remaining.damagedRuns) console.error(`Note: the run ${id} is damaged. --runs deletes it too.`);
      if (!remaining.persistent) console.error("Note: the browser may delete all this when the disk is nearly full.");
    });
}

/** Accepts a model's name as `run` does: a folder's path, or a name without its default quantisation. */
async function clean(headless: HeadlessPage, profile: string, wanted: CleanUp): Promise<Stored> {
  async function cleanUp(unwanted: CleanUp): Promise<Stored> {
    for (const name of unwanted.models) await deleteDownloadedGguf(profile, name);
    const [stored, native] = [await headless.cleanUp(unwanted), await listDownloadedGgufs(profile)];
    return {
      ...stored,
      models: [...stored.models, ...native],
      bytes: stored.bytes + sum(native.map(({ bytes }) => bytes)),
    };
  }
  if (wanted.models.length === 0) return cleanUp(wanted);
  const stored = (await cleanUp({ models: [], answers: false, runs: false })).models.map(({ name }) => name);
  const models = wanted.models.map((typed) => {
    const names = [typed, folderModelName(basename(resolve(typed)))].flatMap((name) => [
      name,
      ...QUANTIZATIONS.map((quantization) => `${name}:${quantization}`),
    ]);
    return builtInModel(typed)?.name ?? names.find((name) => stored.includes(name)) ?? typed;
  });
  const remaining = await cleanUp({ ...wanted, models });
  for (const name of models) if (!stored.includes(name)) console.error(`Note: the profile held no weights of ${name}.`);
  return remaining;
}
