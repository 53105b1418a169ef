import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { Command } from "commander";
import { PinMismatchError } from "../../core/check-pin.ts";
import { InputError } from "../../core/errors.ts";
import { withSourceName } from "../../datasets/errors.ts";
import { checkSize } from "../../datasets/files/limits.ts";
import { openForExperiment } from "../browser/open-for-experiment.ts";
import { createCommandNetwork } from "../download.ts";
import { confirmServers, confirmUnencryptedKey } from "../endpoints/consent.ts";
import { checkPredictFlags, type PredictFlags, predictOptions } from "../flags/predict-flags.ts";
import { setupFromFlags, setupLike } from "../inputs/prediction-setup.ts";
import { readInput } from "../inputs/read-file.ts";
import { softwareGpuWarning } from "../output/gpu-advice.ts";
import { createProgressPrinter } from "../output/progress-printer.ts";
import { checkOutput, writeOutput } from "../output/write-file.ts";
import { stopOnSignal } from "../stop-on-signal.ts";

/** By default V8 lets garbage grow to several times the rows that it holds. */
const SMALL_HEAP = "--js-flags=--heap-growing-percent=20,--max-semi-space-size=8";

export function predictCommand(page: string): Command {
  const command = new Command("predict")
    .description("answer new rows, and write them out with the columns answer, runner_up and confidence")
    .argument("<file>", "the rows: CSV, xlsx, JSON Lines, Parquet or any other table that run reads")
    .action((path: string, flags: PredictFlags) => predict(page, path, flags).catch(withModelAdvice));
  for (const option of predictOptions()) command.addOption(option);
  return command;
}

async function predict(page: string, path: string, flags: PredictFlags): Promise<void> {
  const { minConfidence, limit } = checkPredictFlags(flags);
  await withSourceName(path, async () => checkSize((await stat(path).catch(() => null))?.size ?? 0));
  const file = { name: basename(path), bytes: await readInput(path) };
  const printer = createProgressPrinter();
  const network = createCommandNetwork(page, printer.print);
  const resolving = flags.like === undefined ? setupFromFlags(flags, network) : setupLike(flags.like, flags);
  const { setup, sets, paths, customModels } = await resolving.finally(printer.end);
  const { experiment } = setup;
  await checkOutput(flags.out, [path, ...paths, flags.classesFile ?? []].flat(), experiment);
  await confirmServers(
    { ...experiment, datasets: experiment.datasets.map((set) => ({ ...set, source: path })) },
    flags,
  );
  await confirmUnencryptedKey(flags);

  const { headless, access, usesLlamaServer, close } = await openForExperiment(experiment, flags, {
    page,
    customModels,
    browserFlags: [SMALL_HEAP],
    onProgress: printer.print,
  });
  const stopListening = stopOnSignal(() => {
    printer.end();
    headless.stop();
  });
  try {
    const gpuWarning = softwareGpuWarning((await headless.probe().catch(() => null))?.gpu, experiment);
    if (gpuWarning) console.error(gpuWarning);
    const job = { ...setup, file, minConfidence, limit, decimalComma: flags.decimalComma };
    const options = { access, reuse: flags.reuse, llamaServer: usesLlamaServer };
    const { report, error } = await headless.predict(job, sets, options).finally(printer.end);
    if (!report) throw new Error(error ?? "It was stopped. Run the same command to go on from here.");
    await writeOutput(flags.out, (temporary) => headless.savePrediction(temporary));
    for (const note of report.notes) console.error(`Note: ${note}`);
    console.error(`${report.summary} Wrote ${flags.out}`);
    if (report.isFaulty) throw new Error("The model or the method could not answer. The notes above say why.");
  } finally {
    stopListening();
    await close();
  }
}

function withModelAdvice(error: unknown): never {
  if (!(error instanceof PinMismatchError && error.subject === "model")) throw error;
  throw new InputError(
    `${error.problem} The run's figures do not hold for it. Name the run's own model with --model, ` +
      'or measure this one with "winnow run RUN.json --model MODEL --out NEW.json".',
  );
}
