// Decides how `winnow predict` asks its rows: as one method of a run did, or as the flags say.
import { basename, dirname } from "node:path";
import { InputError } from "../../core/errors.ts";
import { AS_GIVEN, countGroups } from "../../core/grid-axes.ts";
import { at } from "../../core/lists.ts";
import { AmbiguousDataError } from "../../datasets/errors.ts";
import { quoteList } from "../../datasets/quote-for-messages.ts";
import type { Mapping } from "../../datasets/shapes/mapping.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import { type Experiment, type ModelSpec, parseExperiment } from "../../experiment/schema.ts";
import { describeEvidence, nameAmong, rankMethods } from "../../results/best-method.ts";
import type { MethodResult } from "../../results/method-result.ts";
import type { RunFile } from "../../results/run-file/run-file.ts";
import { type PredictionSetup, setupFromRun } from "../../session/predict/setup.ts";
import { dataOptions, withDataFlags } from "../flags/data-flags.ts";
import { withEndpoint } from "../flags/endpoint-flags.ts";
import { applyFlags } from "../flags/experiment-flags.ts";
import type { PredictFlags } from "../flags/predict-flags.ts";
import { readPromptFiles } from "../flags/prompt-flags.ts";
import { confirmMethodFiles } from "./confirm-method-files.ts";
import { locateModels } from "./locate-models.ts";
import { readMethodFiles } from "./read-method-files.ts";
import { readRunFile } from "./read-run-source.ts";
import { type ResolvedInputs, resolveInputs } from "./resolve-inputs.ts";

type Resolved = Pick<ResolvedInputs, "sets" | "paths" | "customModels"> & { setup: PredictionSetup };

/** The rows' name as a dataset, if no labelled one is given. */
const ROWS = "rows.csv";

export async function setupLike(path: string, flags: PredictFlags): Promise<Resolved> {
  const run = await readRunFile(path);
  const chosen = chooseMethod(run, path, flags);
  const setup = setupFromRun(run, run.questions, chosen.row.arm);
  const [typed] = flags.model ?? [];
  // A model that has moved keeps its pin, by which it is checked.
  const models = setup.experiment.models.map((spec) =>
    typed === undefined || [spec.name, spec.label].includes(typed)
      ? spec
      : { ...spec, name: typed, servedAs: undefined },
  );
  const given = parseExperiment({
    ...setup.experiment,
    models: withEndpoint(models, flags),
    context: flags.context ?? setup.experiment.context,
  });
  await confirmMethodFiles(given, flags);
  const { experiment, customModels } = await locateModels(given, typed === undefined ? dirname(path) : ".");
  const mapping = { ...setup.mapping, ...mappingOf(flags) };
  return { setup: { ...setup, experiment, mapping }, sets: [], paths: [path], customModels };
}

/** Prints the choice and its reason. */
function chooseMethod(run: RunFile, path: string, { method, model, dataset }: PredictFlags): MethodResult {
  if (Math.max(model?.length ?? 0, dataset?.length ?? 0) > 1)
    throw new InputError("Give one --model, and one --dataset.");
  let ranked = rankMethods(run);
  if (ranked.length === 0) throw new InputError(`${path} has no results yet. "winnow run ${path}" finishes it.`);
  const all = ranked;
  function narrow(flag: string, typed: string | undefined, namesOf: (result: MethodResult) => string[]): void {
    if (typed === undefined) return;
    const wanted = [typed, basename(typed)].map((name) => name.toLowerCase());
    const names = [...new Set(ranked.map((result) => at(namesOf(result), 0)))];
    ranked = ranked.filter((result) => namesOf(result).some((name) => wanted.includes(name.toLowerCase())));
    if (ranked.length === 0)
      throw new InputError(`${path} has no ${flag} "${typed}". --${flag} takes ${quoteList(names)}.`);
  }
  const { models, datasets } = run.experiment;
  const modelOf = (name: string): ModelSpec | undefined => models.find((spec) => spec.name === name);
  if (models.length > 1) narrow("model", model?.[0], ({ arm }) => [arm.model, modelOf(arm.model)?.label ?? ""]);
  narrow("dataset", dataset?.[0], ({ arm }) => [
    arm.dataset,
    datasets.find(({ name }) => name === arm.dataset)?.source ?? "",
  ]);
  narrow("method", method, ({ arm, label }) => [arm.method, label, `${arm.method}:${arm.reading}`]);

  const sets = [...new Set(ranked.map(({ arm }) => arm.dataset))];
  if (sets.length > 1)
    throw new InputError(
      `${path} has several datasets. Say which the rows are like: --dataset takes ${quoteList(sets)}.`,
    );
  const best = at(ranked, 0);
  if (best.row.accuracy === null && ranked.length > 1)
    throw new InputError(`${path} has no accuracies, so it has no best method. Choose one with --method.`);
  const why = ranked.length > 1 ? `, the most accurate of ${ranked.length} in ${path}` : "";
  console.error(`Using ${nameAmong(best, all)}${why}. ${describeEvidence(best, run)}`);
  return best;
}

/** Examples come from `--demos`, or else from `--dataset`. With neither, there are none. */
export async function setupFromFlags(typed: PredictFlags, network: Network): Promise<Resolved> {
  const { flags: withPrompts, paths } = await readPromptFiles(typed);
  const methods = typed.methods ?? [typed.method ?? "standard"];
  const flags = await readMethodFiles({ ...withPrompts, methods }, paths);
  const labelled = flags.dataset ?? (flags.demos === undefined ? undefined : [flags.demos]);
  const demos = flags.dataset && flags.demos;
  const toExperiment = (given: PredictFlags): Experiment => {
    const experiment = { ...applyFlags({}, { ...given, dataset: labelled ?? [ROWS], demos }), options: [AS_GIVEN] };
    if (experiment.methods.length === 1 && countGroups(experiment) === 1) return experiment;
    throw new InputError(
      'predict uses one model, method, prompt and number of examples. Compare several with "winnow run".',
    );
  };
  const mapping = mappingOf(flags);
  if (!labelled) {
    const { experiment, customModels } = await locateModels(toExperiment(flags), ".");
    const setup = { experiment, mapping, classes: flags.classes, recorded: { draws: [], examples: [] } };
    return { setup, sets: [], paths, customModels };
  }

  // The flags for reading data are about the rows. The examples are often saved in the same way, but need not be.
  const unset = Object.fromEntries(dataOptions().map((option) => [option.attributeName(), undefined]));
  const resolve = (given: PredictFlags): Promise<ResolvedInputs> =>
    resolveInputs(toExperiment(given), given, ".", network);
  const { experiment, sets, customModels, ...read } = await resolve(flags).catch((error: unknown) => {
    if (!(error instanceof AmbiguousDataError)) throw error;
    return resolve({ ...flags, ...unset, answerColumn: typed.answerColumn, classes: flags.classes });
  });
  return { setup: { experiment, mapping }, sets, paths: [...paths, ...read.paths], customModels };
}

function mappingOf(flags: PredictFlags): Mapping {
  return withDataFlags({ source: ROWS, pin: null, mapping: {} }, flags).mapping;
}
