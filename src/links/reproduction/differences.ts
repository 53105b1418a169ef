// Lists how a visitor's run differs from the sender's.
import { isCustomName } from "../../engines/custom-model-source.ts";
import { isGgufName } from "../../engines/gguf-name.ts";
import { isWithheld } from "../../engines/servers/access.ts";
import type { Experiment, ModelSpec } from "../../experiment/schema.ts";
import { listChanges } from "../../results/compare/changed-settings.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { summarisePlatform } from "../browser-and-gpu.ts";
import type { Link } from "../read-link.ts";

const SIDES = ["in the link", "here"] as const;

/** Any of these makes a run a replication, and not a reproduction. */
export function experimentChanges({ experiment: theirs }: Link, { experiment: ours }: RunRecord): string[] {
  const models = theirs.models.flatMap((model, index) => {
    const other = ours.models[index];
    if (!other || theirs.models.length !== ours.models.length) return [];
    if (isCustomName(model.name) && model.pin !== null && model.pin === other.pin) return [];
    const isSamePlace = isWithheld(model.endpoint) ? other.endpoint !== undefined : model.endpoint === other.endpoint;
    if (model.name === other.name && isSamePlace)
      return model.pin !== null && model.pin !== other.pin ? [`The files of ${model.name} have changed.`] : [];
    return [
      ...change("Model", modelTitle(model), modelTitle(other)),
      ...change("Engine", engineName(model), engineName(other)),
      ...change("Quantisation", quantizationName(model), quantizationName(other)),
    ];
  });
  const names = ({ models }: Experiment): string => models.map(modelTitle).join(", ");
  return [
    ...(theirs.models.length === ours.models.length ? models : change("Models", names(theirs), names(ours))),
    ...listChanges(comparableSettings(theirs), comparableSettings(ours), SIDES),
  ];
}

export function platformChanges({ platform: theirs, experiment }: Link, run: RunRecord): string[] {
  const ours = summarisePlatform(run);
  const ofModels = run.experiment.models.flatMap(({ name }, index) => {
    const [sent, own] = [theirs.models[index], ours.models[index]];
    if (!sent || !own) return [];
    const check = (passed: boolean): string => (passed ? "passed" : "failed");
    return [
      ...(experiment.models[index]?.name === name ? change(`Compiled code of ${name}`, sent[0], own[0]) : []),
      ...change(`Self-check of ${name}`, check(sent[2]), check(own[2])),
    ];
  });
  return [
    ...change("GPU", theirs.gpu, ours.gpu),
    ...change("Browser", theirs.browser, ours.browser),
    ...change("Winnow", theirs.winnow, ours.winnow),
    ...change("WebLLM", theirs.webllm, ours.webllm),
    ...change("llama.cpp", theirs.llamaCpp, ours.llamaCpp),
    ...ofModels,
  ];
}

function change(what: string, theirs = "none", ours = "none"): string[] {
  return theirs === ours ? [] : [`${what}: ${theirs} ${SIDES[0]}, ${ours} ${SIDES[1]}`];
}

function modelTitle({ name, endpoint }: ModelSpec): string {
  return endpoint === undefined ? name : `${name} at ${endpoint}`;
}

function engineName({ name, endpoint }: ModelSpec): string {
  return endpoint !== undefined ? "a server" : isGgufName(name) ? "llama.cpp" : "WebLLM";
}

function quantizationName({ name }: ModelSpec): string {
  return /\b(q\d+b?f\d+(_\d+)?|i?q\d_\w+|b?f(16|32)\b)/i.exec(name)?.[0] ?? "not named";
}

/** Datasets are compared by pin, wherever they were found and however they were read. */
export function comparableSettings(experiment: Experiment): object {
  const datasets = experiment.datasets.map(({ name, pin, demos, shuffle, skipReferring, instruction }) => {
    return { name, pin, demos: demos?.pin ?? null, shuffle, skipReferring, instruction };
  });
  return { ...experiment, models: undefined, preset: undefined, datasets };
}
