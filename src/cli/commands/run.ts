import { dirname } from "node:path";
import { Command } from "commander";
import { messageOf } from "../../core/errors.ts";
import { describeEstimate } from "../../estimate/estimate-text.ts";
import { wasStoredInVersion1 } from "../../experiment/migrate.ts";
import { describeCorrections } from "../../experiment/rules-since-v1.ts";
import { type Experiment, parseExperiment } from "../../experiment/schema.ts";
import { withVisitorsAdvice } from "../../links/models.ts";
import { presetNamed } from "../../presets/registry.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { HeadlessPage } from "../browser/headless.ts";
import { openForExperiment } from "../browser/open-for-experiment.ts";
import { releaseSpace, reserveSpace } from "../browser/profile.ts";
import { createCommandNetwork } from "../download.ts";
import { confirmServers, confirmUnencryptedKey } from "../endpoints/consent.ts";
import { applyFlags, type ExperimentFlags, experimentOptions } from "../flags/experiment-flags.ts";
import { LINK_FLAGS, type LinkFlags, formatLink, linkOptions } from "../flags/link-flags.ts";
import { listMethodsAndReadings } from "../flags/list-methods.ts";
import { type LlamaServerFlag, llamaServerOption } from "../flags/llama-server-flag.ts";
import { readPresetFlags, type PresetFlags, presetOptions } from "../flags/preset-flags.ts";
import { readPromptFiles } from "../flags/prompt-flags.ts";
import { verdictOptions } from "../flags/verdict-flags.ts";
import { acceptLink } from "../inputs/accept-link.ts";
import { confirmMethodFiles } from "../inputs/confirm-method-files.ts";
import { readMethodFiles, withMethodFiles } from "../inputs/read-method-files.ts";
import { type RunSource, readRunSource } from "../inputs/read-run-source.ts";
import { resolveInputs } from "../inputs/resolve-inputs.ts";
import { formatReproduction } from "../output/format-results.ts";
import { softwareGpuWarning } from "../output/gpu-advice.ts";
import {
  checkResultFlags,
  printResults,
  printReview,
  printRunVerdicts,
  type ResultFlags,
  withTypedNames,
} from "../output/print-run.ts";
import { printTables } from "../output/print-verdicts.ts";
import { createProgressPrinter } from "../output/progress-printer.ts";
import { checkOutput, runFilePath, writeOutput } from "../output/write-file.ts";
import { stopOnSignal } from "../stop-on-signal.ts";

/** The flags that do not affect the experiment. If no other flag is given, the quick preset runs. */
const RUN_ONLY_FLAGS = [
  "out",
  "dryRun",
  "withPrompts",
  "withAddresses",
  "details",
  "reuse",
  "profile",
  "llamaServer",
  "by",
  "json",
  "failIf",
  ...LINK_FLAGS,
];

interface RunFlags extends ExperimentFlags, PresetFlags, LinkFlags, LlamaServerFlag, ResultFlags {
  out?: string;
  dryRun?: boolean;
  withPrompts?: boolean;
  withAddresses?: boolean;
  reuse: boolean;
  profile?: string;
}

export function runCommand(page: string): Command {
  const command = new Command("run")
    .description('run an experiment and print its results; by itself, it runs the preset "quick" on a toy model')
    .argument("[file.json|link]", "an experiment, a run file to run again, or a link to reproduce; flags change it")
    .option("--out <file>", "save the results, with every answer, as a run file")
    .option("--dry-run", "print how much the run would ask, download and take, and do not start it")
    .option(
      "--details",
      "print every table: cost, preference for positions, confidence against accuracy, rounds and subjects",
    )
    .option("--by <column>", "also split the accuracy by a column of the questions' file")
    .option("--with-prompts", "also save the exact text of every prompt")
    .option(
      "--with-addresses",
      "keep your server's address, its model's path and any address of questions that holds an access token in --out",
    )
    .option("--no-reuse", "compute every prompt from its start, and use no stored answers")
    .addOption(llamaServerOption())
    .option("--profile <folder>", "the folder in which the command stores models, answers and runs")
    .addHelpText("after", listMethodsAndReadings)
    .action(async (argument: string | undefined, flags: RunFlags) => {
      const source = argument === undefined ? undefined : await readRunSource(argument);
      await run(page, source, flags).catch((error: unknown) => {
        throw source?.link ? withVisitorsAdvice(error, "add --unpin") : error;
      });
    });
  const bare = parseExperiment(presetNamed("quick").experiment("laptop"));
  const limit = `${String(bare.limit)} if no other flag, file or link describes the experiment`;
  for (const option of [...verdictOptions(), ...presetOptions(), ...linkOptions(), ...experimentOptions({ limit })])
    command.addOption(option);
  return command;
}

async function run(page: string, source: RunSource | undefined, typed: RunFlags): Promise<void> {
  const { flags: withPrompts, paths: otherInputs } = await readPromptFiles(typed);
  const flags = await readMethodFiles(withPrompts, otherInputs);
  const hasNoExperiment = source === undefined && Object.keys(flags).every((key) => RUN_ONLY_FLAGS.includes(key));
  const preset = readPresetFlags(hasNoExperiment ? { preset: "quick" } : flags, source && (source.file ?? "the link"));
  if (preset?.note) console.error(`Note: ${preset.note}`);
  const printer = createProgressPrinter();
  const network = createCommandNetwork(page, printer.print);
  const folder = source?.file ? dirname(source.file) : ".";
  const isOwn = source && !source.link && !source.isRunFile;
  const written = isOwn ? await withMethodFiles(source.experiment, folder, otherInputs) : undefined;
  const resolving = source?.link
    ? acceptLink(source.link, flags, network)
    : resolveInputs(
        withFlags(written ?? source?.experiment ?? preset?.experiment ?? {}, flags),
        flags,
        folder,
        network,
      );
  const resolved = await resolving.finally(printer.end);
  checkResultFlags(resolved, flags);
  const { experiment, sets, paths, customModels } = resolved;
  const inputs = [...paths, ...otherInputs, source?.file ?? [], flags.classesFile ?? []].flat();
  // A dry run runs the methods too. `acceptLink` has already asked about a link's.
  if (source?.isRunFile) await confirmMethodFiles(experiment, flags);
  if (!flags.dryRun) {
    if (flags.out !== undefined) await checkOutput(flags.out, inputs, experiment);
    // `acceptLink` has already asked about a link's servers.
    if (!source?.link) await confirmServers(experiment, flags);
    await confirmUnencryptedKey(flags);
  }
  const { headless, profile, access, usesLlamaServer, close } = await openForExperiment(experiment, flags, {
    page,
    customModels,
    onProgress: printer.print,
  });
  const runOptions = {
    reuse: flags.reuse,
    withPrompts: flags.withPrompts,
    writesFile: flags.out !== undefined,
    llamaServer: usesLlamaServer,
  };
  if (flags.dryRun) {
    const estimate = await headless
      .estimate(experiment, sets, runOptions)
      .finally(() => (printer.end(), headless.close()));
    for (const note of estimate.notes) console.error(`Note: ${note}`);
    console.log(describeEstimate(estimate).join("\n"));
    return;
  }
  const gpuWarning = softwareGpuWarning((await headless.probe().catch(() => null))?.gpu, experiment);
  if (gpuWarning) console.error(gpuWarning);
  const stopListening = stopOnSignal(() => {
    printer.end();
    headless.stop();
  });

  try {
    const options = {
      ...runOptions,
      showEstimate: true,
      access,
      extends: source?.runId,
      rerunOf: source?.stops,
      ...(source?.link && { fresh: true, reproduces: source.link.hash }),
    };
    await reserveSpace(profile);
    const record = await headless.run(experiment, sets, options).finally(printer.end);
    // The run file may be going to the same disk.
    if (record.isStorageFull) await releaseSpace(profile);
    for (const warning of record.warnings) console.error(`Note: ${warning}`);
    if (source && !source.link && wasStoredInVersion1(source.experiment))
      for (const line of describeCorrections(record.corrections)) console.error(`Note: ${line}`);
    const shown = withTypedNames(record, resolved);
    if (record.progress.cohorts > 0) printResults(shown, flags);
    if (flags.out !== undefined) await saveRun(headless, record, flags.out, flags);
    // A link is made from what is stored, which is then behind.
    if (record.progress.cohorts > 0 && !record.isStorageFull) {
      await printReview(headless, shown, flags);
      if (source?.link) printTables(`\n${formatReproduction(await headless.reproduction(record.id))}`, flags);
      console.error((await formatLink(flags, (allowed) => headless.link(record.id, allowed))).join("\n"));
    }
    printRunVerdicts(shown, flags);
    if (record.status !== "finished") {
      throw new Error(record.error ?? "The run was stopped. Run the same command to go on from here.");
    }
    const failed = new Set(record.arms.filter((arm) => arm.flags["method-error"]).map(({ label }) => label));
    if (failed.size > 0)
      throw new Error(`The run finished, but the code of ${[...failed].join(", ")} failed. The notes above say how.`);
  } finally {
    stopListening();
    await close();
  }
}

async function saveRun(headless: HeadlessPage, record: RunRecord, out: string, flags: RunFlags): Promise<void> {
  try {
    await writeOutput(await runFilePath(out, record), (path) => headless.save(record.id, path, flags.withAddresses));
  } catch (cause) {
    const profile = flags.profile === undefined ? "" : ` --profile ${flags.profile}`;
    const command = `winnow export ${record.id} --format run --out FILE${profile}`;
    throw new Error(`${messageOf(cause)} The run is kept in the profile, and "${command}" saves it.`, { cause });
  }
}

function withFlags(written: object, flags: RunFlags): Experiment {
  const experiment = applyFlags(written, flags);
  // Throws now for an unknown preset, which would otherwise show only as missing tables after the run.
  if (experiment.preset !== undefined) presetNamed(experiment.preset);
  return experiment;
}
