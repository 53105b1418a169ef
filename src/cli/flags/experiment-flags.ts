import { basename } from "node:path";
import { Option } from "commander";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import { sourceKind, datasetName, parseSource } from "../../datasets/sources/parse-source.ts";
import { withReading } from "../../experiment/reading-compatibility.ts";
import { hasOwnDemos } from "../../experiment/reselect-source.ts";
import {
  type DatasetSpec,
  type Experiment,
  type MethodSpec,
  parseExperiment,
  parseRecordedExperiment,
} from "../../experiment/schema.ts";
import { type Setting, SETTING_KEYS, type SettingKey, SETTINGS } from "../../experiment/settings.ts";
import { READING_NAMES } from "../../readings/registry.ts";
import type { MethodFlags } from "../inputs/read-method-files.ts";
import { type DataFlags, dataOptions, withDataFlags } from "./data-flags.ts";
import { type EndpointFlags, endpointOptions, withEndpoint } from "./endpoint-flags.ts";
import { kebabCase, settingOptions, toValue, withSettingFlags } from "./method-setting-flags.ts";
import { type ModelLabelFlags, modelLabelOption, withLabelFlag } from "./model-label-flags.ts";
import { applyPromptFlags, type PromptFlags, promptOptions } from "./prompt-flags.ts";

/** There is also a flag for each of `SETTINGS`, and for each setting of each method. */
export interface ExperimentFlags extends DataFlags, EndpointFlags, MethodFlags, ModelLabelFlags, PromptFlags {
  dataset?: string[];
  demos?: string;
  demosSplit?: string;
  skipReferring?: boolean;
  reading?: string;
}

export const EXPERIMENT_HEADING = "Experiment (a file, link or preset replaces these defaults with its own values):";

/** The prompt flags set the other two, which can have several values there. */
const PLAIN_KEYS = SETTING_KEYS.filter((key) => key !== "instruction" && key !== "layout");

const PLACEHOLDERS: Record<Setting["input"], string> = {
  number: " <n>",
  "number-or-all": " <n|all>",
  list: " <list>",
  choice: " <name>",
  text: " <text>",
  switch: "",
};

/** `exceptions` says, by setting, when the command has another default than the experiment's. */
export function experimentOptions(exceptions: Partial<Record<SettingKey, string>> = {}): Option[] {
  const usualMethods = parseExperiment({})
    .methods.map(({ name }) => name)
    .join(",");
  const names = (text: string, before: string[] = []): string[] => [...before, ...splitList(text)];
  const append = (text: string, before: string[] = []): string[] => [...before, text];
  const experiment = [
    new Option(
      "--model <id|url|folder>",
      'one or more models: a name from "winnow models", a Hugging Face id, an address, a folder or a GGUF file (default: practice)',
    ).argParser(names),
    modelLabelOption(),
    new Option(
      "--dataset <source>",
      'the questions: a set from "winnow datasets", a file, a folder, an address or hf:owner/name; may be repeated (default: practice for the practice model, otherwise sample)',
    ).argParser(append),
    new Option(
      "--demos <source>",
      "where the solved examples come from (default: the set's own, or else some of its questions, which are then not scored)",
    ),
    new Option(
      "--demos-split <name>",
      'the part of the set that they come from (default: the one that "winnow datasets" names; for other sets train, dev or validation)',
    ),
    new Option(
      "--skip-referring",
      'leave out questions with an option like "none of the above" (default: only if the run reorders, adds or removes options)',
    ),
    new Option("--no-skip-referring", "keep those questions, as the papers do"),
    new Option(
      "--methods <list>",
      `the ways of asking to compare: names from the end of "winnow run --help", or a file such as ./run-off.js; sede:cot gives a method its own reading (default: ${usualMethods})`,
    ).argParser(names),
    new Option("--reading <name>", `how the model's answer is read: ${READING_NAMES.join(", ")} (default: direct)`),
    ...PLAIN_KEYS.flatMap((key) => optionsForSetting(key, exceptions[key])),
  ];
  return [
    ...experiment.map((option) => option.helpGroup(EXPERIMENT_HEADING)),
    ...promptOptions(),
    ...endpointOptions(),
    ...settingOptions(),
    ...dataOptions(),
  ];
}

function optionsForSetting(key: SettingKey, exception = ""): Option[] {
  const { schema, input, help, negatedHelp }: Setting = SETTINGS[key];
  const flag = `--${kebabCase(key)}${PLACEHOLDERS[input]}`;
  if (input === "choice" || input === "text" || input === "switch")
    return [new Option(flag, help), ...(negatedHelp ? [new Option(`--no-${kebabCase(key)}`, negatedHelp)] : [])];
  // An item stays text if the schema accepts the text, as for the relative option count "+1".
  const parseList = (text: string): unknown[] =>
    splitList(text).map((item) => (schema.safeParse(item).success ? item : toValue(item)));
  const initial = schema.parse(undefined) as number | (number | string)[] | null | undefined;
  const described =
    initial === undefined ? help : `${help} (default: ${String(initial ?? "all")}${exception && `; but ${exception}`})`;
  return [new Option(flag, described).argParser(input === "list" ? parseList : toValue)];
}

/** Overrides a file's experiment with flags. A model, dataset or method that both name keeps the file's settings. */
export function applyFlags(file: object, flags: ExperimentFlags): Experiment {
  const written = parseRecordedExperiment(file);
  const replaced = {
    models: flags.model?.map((name) => ({ ...written.models.find((spec) => spec.name === name), name })),
    datasets: flags.dataset?.map((source) => ({
      ...written.datasets.find((spec) => isSameSource(spec, source)),
      ...parseSource(source),
    })),
    methods: applyMethodFlags(flags, written.methods),
  };
  const settings = PLAIN_KEYS.map((key) => {
    const isAll = SETTINGS[key].input === "number-or-all" && flags[key] === "all";
    return [key, isAll ? null : flags[key]] as const;
  });
  const given = [...Object.entries(replaced), ...settings];
  const base = parseExperiment({
    ...written,
    // The default dataset depends on the model, which a flag may change.
    datasets: "datasets" in file ? written.datasets : undefined,
    ...Object.fromEntries(given.filter(([, value]) => value !== undefined)),
    ...applyPromptFlags(flags, written),
  });

  const methods = withSettingFlags(base.methods, flags);
  const datasets = base.datasets.map((spec) => applyDatasetFlags(flags, spec));
  return parseExperiment({
    ...base,
    models: withLabelFlag(withEndpoint(base.models, flags), flags),
    methods,
    datasets,
  });
}

function applyMethodFlags(
  { methods, reading: defaultReading }: ExperimentFlags,
  written: readonly MethodSpec[],
): object[] {
  const setReading = (spec: MethodSpec, reading: string = defaultReading ?? spec.reading): object =>
    reading === spec.reading ? spec : withReading(spec, reading);
  if (!methods) return written.map((spec) => setReading(spec));
  return methods.flatMap((typed) => {
    if (typeof typed !== "string") return [{ reading: defaultReading, ...typed }];
    const [name = "", reading] = typed.split(":");
    const uses = written.filter((spec) => spec.name === name);
    const sameReading = uses.filter((spec) => reading === undefined || spec.reading === reading);
    if (uses.length === 0) return [{ name, reading: reading ?? defaultReading }];
    return (sameReading.length > 0 ? sameReading : uses.slice(0, 1)).map((spec) => setReading(spec, reading));
  });
}

function applyDatasetFlags(flags: ExperimentFlags, given: DatasetSpec): DatasetSpec {
  const spec = withDataFlags(given, flags);
  const isOtherPart = spec.config !== given.config || spec.split !== given.split;
  // The dataset's own examples do not carry over to another config.
  let demos = spec.config !== given.config && hasOwnDemos(given) ? null : given.demos;
  if (flags.demos !== undefined) {
    demos = { pin: null, ...(demos && isSameSource(demos, flags.demos) && demos), ...parseSource(flags.demos) };
  }
  if (flags.demosSplit !== undefined) {
    const own = { source: spec.source, pin: null, ...(spec.config !== undefined && { config: spec.config }) };
    demos = withDataFlags(demos ?? own, { split: flags.demosSplit });
  }
  return {
    ...spec,
    name: isOtherPart ? datasetName(spec) : spec.name,
    demos,
    skipReferring: flags.skipReferring ?? spec.skipReferring,
    instruction: flags.instruction === undefined ? spec.instruction : null,
  };
}

/** Compares files by name alone, because a run file does not store their folders. */
function isSameSource(written: DatasetReference, typed: string): boolean {
  const { source, config = written.config, split = written.split } = parseSource(typed);
  const isSame =
    written.source === source || (sourceKind(source) === "file" && basename(written.source) === basename(source));
  return isSame && config === written.config && split === written.split;
}

function splitList(list: string): string[] {
  return list.split(",").map((part) => part.trim());
}
