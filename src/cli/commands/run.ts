import { dirname } from "node:path";
import { Command } from "commander";
import { messageOf } from "../../core/errors.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { withVisitorsAdvice } from "../../links/models.ts";
import { describeEstimate } from "../../estimate/estimate-text.ts";
import { describeCorrections } from "../../experiment/corrections.ts";
import { wasStoredInVersion1 } from "../../experiment/migrate.ts";
import { paperTables } from "../../presets/paper-tables.ts";
import { presetNamed } from "../../presets/registry.ts";
import { resolveInputs, type ResolvedInputs } from "../inputs/resolve-inputs.ts";
import { type HeadlessPage, openHeadless } from "../browser/headless.ts";
import { profileFolder } from "../browser/profile.ts";
import { confirmServers, confirmUnencryptedKey } from "../endpoints/consent.ts";
import { createForwarding } from "../endpoints/forward-requests.ts";
import { type RunSource, readRunSource } from "../inputs/read-run-or-experiment.ts";
import { LINK_FLAGS, type LinkFlags, formatLink, linkOptions } from "../flags/link-flags.ts";
import { applyFlags, type ExperimentFlags, experimentOptions } from "../flags/experiment-flags.ts";
import { softwareGpuWarning } from "../output/gpu-advice.ts";
import { createCommandNetwork } from "../download.ts";
import { checkOutput, runFilePath, writeOutput } from "../output/write-file.ts";
import { readPresetFlags, type PresetFlags, presetOptions } from "../flags/preset-flags.ts";
import { createProgressPrinter } from "../output/progress-printer.ts";
import { acceptLink } from "../inputs/accept-link.ts";
import { formatReproduction, formatResults, formatTable } from "../output/format-results.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** The flags that say nothing of the experiment. With no others, it is the quick comparison. */
const HOW_TO_RUN = ["out", "dryRun", "withPrompts", "withAddresses", "details", "reuse", "profile", ...LINK_FLAGS];

interface RunFlags extends ExperimentFlags, PresetFlags, LinkFlags {
  out?: string;
  dryRun?: boolean;
  withPrompts?: boolean;
  withAddresses?: boolean;
  details?: boolean;
  reuse: boolean;
  profile?: string;
}

export function runCommand(page: string): Command {
  const command = new Command("run")
    .description("run an experiment in a headless browser")
    .argument("[file.json|link]", "an experiment, a run file to run again, or a link to reproduce; flags override it")
    .option("--out <file>", "write the run file")
    .option("--dry-run", "print the plan, and run nothing")
    .option("--details", "print every table: cost, position bias, calibration, rounds and subjects")
    .option("--with-prompts", "record each step's exact prompt")
    .option(
      "--with-addresses",
      "keep your server's address, its model's path and signed addresses of questions in --out",
    )
    .option("--no-reuse", "compute every prompt whole, with no answer cache")
    .option("--profile <folder>", "the browser profile, which holds models, answers and runs")
    .action((argument: string | undefined, flags: RunFlags) => begin(page, argument, flags));
  for (const option of [...presetOptions(), ...linkOptions(), ...experimentOptions()]) command.addOption(option);
  return command;
}

async function begin(page: string, argument: string | undefined, flags: RunFlags): Promise<void> {
  const source = argument === undefined ? undefined : await readRunSource(argument);
  await run(page, source, flags).catch((error: unknown) => {
    throw source?.link ? withVisitorsAdvice(error, "add --unpin") : error;
  });
}

async function run(page: string, source: RunSource | undefined, flags: RunFlags): Promise<void> {
  const isBare = source === undefined && Object.keys(flags).every((key) => HOW_TO_RUN.includes(key));
  const preset = readPresetFlags(isBare ? { preset: "quick" } : flags, source && (source.file ?? "the link"));
  if (preset?.note) console.error(`Note: ${preset.note}`);
  const printer = createProgressPrinter();
  const network = createCommandNetwork(page, printer.print);
  const attaching = source?.link
    ? acceptLink(source.link, flags, network)
    : attachWritten(source?.experiment ?? preset?.experiment ?? {}, source?.file, flags, network);
  const { experiment, sets, paths, customModels } = await attaching.finally(printer.end);
  const inputs = [...paths, ...(source?.file ? [source.file] : [])];
  if (!flags.dryRun) {
    if (flags.out !== undefined) await checkOutput(flags.out, inputs, experiment);
    // A link's servers were agreed to with its other hosts.
    if (!source?.link) await confirmServers(experiment, flags);
    await confirmUnencryptedKey(flags);
  }
  const { access, forward, close: closeEndpoints } = createForwarding(experiment.models, flags);

  const profile = profileFolder(flags);
  const headless = await openHeadless({ page, profile, customModels, forward, onProgress: printer.print });
  const recording = { reuse: flags.reuse, withPrompts: flags.withPrompts, writesFile: flags.out !== undefined };
  if (flags.dryRun) {
    const outlook = await headless
      .estimate(experiment, sets, recording)
      .finally(() => (printer.end(), headless.close()));
    for (const note of outlook.notes) console.error(`Note: ${note}`);
    console.log(describeEstimate(outlook).join("\n"));
    return;
  }
  const slow = softwareGpuWarning((await headless.probe().catch(() => null))?.gpu, experiment);
  if (slow) console.error(slow);
  let stopping = false;
  const stop = (): void => {
    if (stopping) process.exit(1);
    stopping = true;
    printer.end();
    console.error("Stopping. Press Ctrl-C again to quit at once.");
    headless.stop();
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);

  try {
    const options = {
      ...recording,
      showEstimate: true,
      access,
      extends: source?.runId,
      ...(source?.link && { fresh: true, reproduces: source.link.hash }),
    };
    const record = await headless.run(experiment, sets, options).finally(printer.end);
    for (const warning of record.warnings) console.error(`Note: ${warning}`);
    if (source && !source.link && wasStoredInVersion1(source.experiment))
      for (const line of describeCorrections(record.corrections)) console.error(`Note: ${line}`);
    if (record.progress.cohorts > 0)
      console.log([formatResults(record, flags), ...paperTables(record).map(formatTable)].join("\n\n"));
    if (flags.out !== undefined) await saveRun(headless, record, flags.out, flags);
    if (record.progress.cohorts > 0) {
      if (source?.link) console.log(`\n${formatReproduction(await headless.reproduction(record.id))}`);
      console.error((await formatLink(flags, (allowed) => headless.link(record.id, allowed))).join("\n"));
    }
    if (record.status !== "finished") {
      throw new Error(record.error ?? "The run was stopped. Run the same command to go on from here.");
    }
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
    closeEndpoints();
    await headless.close();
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

async function attachWritten(
  written: object,
  file: string | null | undefined,
  flags: RunFlags,
  network: Network,
): Promise<ResolvedInputs> {
  const given = applyFlags(written, flags);
  // A mistyped name in a file would otherwise show only as missing tables, at the run's end.
  if (given.preset !== undefined) presetNamed(given.preset);
  return resolveInputs(given, flags, file ? dirname(file) : ".", network);
}
