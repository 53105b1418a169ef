// The experiment's schema and `parseExperiment`. Keys with a plain value are defined in settings.ts.
import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { counted, printable } from "../core/format-text.ts";
import { at, uniqueNames } from "../core/lists.ts";
import { classesSchema } from "../datasets/classes/schema.ts";
import type { DatasetReference } from "../datasets/parsed-dataset.ts";
import { quoteList } from "../datasets/quote-for-messages.ts";
import { mappingSchema } from "../datasets/shapes/mapping.ts";
import { datasetName, parseSource, sourceKind } from "../datasets/sources/parse-source.ts";
import { isPractice } from "../engines/catalogue/built-in-models.ts";
import { addressProblem, baseAddress } from "../engines/servers/access.ts";
import { declarationSchema, declaredSettings, MAX_SOURCE_LENGTH, METHOD_NAME } from "../methods/method-file.ts";
import { checkOwnName, findImitated, isUnknown, methodInfo, settingsSchema } from "../methods/registry.ts";
import { DEFAULT_INSTRUCTION } from "../readings/prompts/build-prompt.ts";
import { READING_NAMES, READINGS } from "../readings/registry.ts";
import { EXPERIMENT_VERSION, migrateExperiment } from "./migrate.ts";
import { promptsSchema } from "./prompts.ts";
import { exampleKindOf, whyIncompatible } from "./reading-compatibility.ts";
import { boundedList, SETTING_SCHEMAS, shotCount } from "./settings.ts";
import { checkNesting, refuseNewer, validate, ValidationError } from "./validation.ts";

const name = z.string().min(1);
const pin = name.nullable().default(null);

const address = z.string().transform((typed, context) => {
  const problem = addressProblem(typed);
  if (problem === null) return baseAddress(typed);
  context.addIssue(problem);
  return z.NEVER;
});

const model = withShorthand(
  "name",
  z
    .strictObject({
      name,
      pin,
      /** An OpenAI-compatible server that runs the model, in place of the browser. */
      endpoint: address.optional(),
      /** The server's name for the model, if it differs from `name`. */
      servedAs: name.optional(),
      /** Shown in tables and charts in place of the name. */
      label: name.optional(),
    })
    .refine((spec) => spec.servedAs === undefined || spec.endpoint !== undefined, 'has "servedAs" but no "endpoint".'),
);

const reference = z.strictObject({
  source: name,
  pin,
  config: name.optional(),
  split: name.optional(),
  mapping: mappingSchema.optional(),
  classes: classesSchema.optional(),
});

const dataset = withShorthand(
  "source",
  reference.extend({
    name: name.optional(),
    source: name.optional(),
    /** Null: the set's own examples, or else questions held out of it. */
    demos: withShorthand("source", reference.transform(expandSource).nullable()).default(null),
    /** Null: shuffle if the right answers' positions are very uneven, or the experiment changes option counts. */
    shuffle: z.boolean().nullable().default(null),
    /** Skips questions with an option such as "all of the above". Null: skip them if the run moves or drops options. */
    skipReferring: z.boolean().nullable().default(null),
    /** Null: the experiment's. A set whose options are passages or code has its own default. */
    instruction: name.nullable().default(null),
  }),
).transform(({ name, source = name, ...given }, context) => {
  if (source === undefined) {
    context.addIssue('needs a "source": a set of the catalogue, a file or an address.');
    return z.NEVER;
  }
  const spec = expandSource({ source, ...given });
  return { name: name ?? datasetName(spec), ...spec };
});

/** The keys that every method has. The others are its settings and its reading's. */
const methodBase = z.looseObject({
  name,
  reading: z.enum(READING_NAMES).default("direct"),
  /** Null: the experiment's. */
  shots: shotCount.nullable().default(null),
  /** A method file's text. Loading it fills in the other two, so that parsing and display never run it. */
  source: z
    .string()
    .max(MAX_SOURCE_LENGTH, `is over the limit of ${counted(MAX_SOURCE_LENGTH, "character")}.`)
    .optional(),
  hash: z.string().optional(),
  info: declarationSchema.optional(),
});

const experiment = z.strictObject({
  version: z.literal(EXPERIMENT_VERSION).default(EXPERIMENT_VERSION),
  models: boundedList(model).prefault(["practice"]),
  datasets: boundedList(dataset),
  methods: boundedList(withShorthand("name", methodBase)).prefault(["standard", "eot", "sede", "debias"]),
  ...SETTING_SCHEMAS,
  /** Default: one prompt, with the `instruction` and `layout` above. */
  prompts: promptsSchema.optional(),
  /** The preset whose tables lay out the result. It changes nothing that is asked. */
  preset: name.optional(),
});

/** An experiment with every default written out, except `prompts`. Its pins are null until it is run. */
export type Experiment = z.output<typeof experiment>;
export type ModelSpec = Experiment["models"][number];
export type DatasetSpec = Experiment["datasets"][number];
export type MethodSpec = Experiment["methods"][number];

export function parseExperiment(value: unknown): Experiment {
  return parseWith(value, withSettings);
}

/** For the experiment of a run that is only to be shown. It may name methods that this Winnow lacks. */
export function parseRecordedExperiment(value: unknown): Experiment {
  const isShowable = ({ name }: MethodSpec): boolean => name === printable(name) && !findImitated(name);
  return parseWith(value, (spec) => (isUnknown(spec) && isShowable(spec) ? spec : withSettings(spec)));
}

function parseWith(value: unknown, complete: (spec: MethodSpec) => MethodSpec): Experiment {
  checkNesting(value, "The experiment");
  // Other tools' files have a version too.
  const keys = Object.keys(value ?? {}).filter((key) => key !== "version");
  if (keys.length > 1 && !keys.some((key) => key in experiment.shape))
    throw new InputError(`This is no experiment of Winnow's: its keys are ${quoteList(keys)}.`);
  refuseNewer(value, "experiment", EXPERIMENT_VERSION);
  const parsed = validate(experiment, withDefaultSet(migrateExperiment(value)), "");
  const methods = parsed.methods.map(complete);
  checkMethodFiles(methods);

  const nameOf = ({ name }: { name: string }): string => name;
  refuseDuplicates("models", parsed.models, nameOf);
  refuseDuplicates("models", parsed.models, ({ name, label = name }) => label);
  // Different files may have the same name.
  const identityOf = ({ name, source, pin }: DatasetSpec): string =>
    JSON.stringify([name, source, sourceKind(source) === "file" && pin]);
  refuseDuplicates("datasets", parsed.datasets, nameOf, identityOf);
  const names = uniqueNames(parsed.datasets.map(nameOf));
  const datasets = parsed.datasets.map((spec, index) => ({ ...spec, name: at(names, index) }));
  refuseDuplicates("methods", methods, nameOf, JSON.stringify);
  refuseDuplicates("prompts", parsed.prompts ?? [], nameOf);
  refuseDuplicates("shots", parsed.shots, String);
  refuseDuplicates("options", parsed.options, String);
  return { ...parsed, datasets, methods };
}

/** Fills in the default settings of a method and its reading. Throws if the two are incompatible. */
export function withSettings(spec: MethodSpec): MethodSpec {
  const [method, reading] = [methodInfo(spec), READINGS[spec.reading]];
  const problem = whyIncompatible(method, reading);
  if (problem !== null) throw new InputError(problem);
  // A method file's settings are unknown until it is loaded.
  if (spec.source !== undefined && !spec.info) return spec;
  const own = spec.source !== undefined && spec.info ? declaredSettings(spec.info) : settingsSchema(spec.name);
  // If the method and the reading share a setting, the method's default wins.
  const schema = z.strictObject({ ...methodBase.shape, ...reading.settings.shape, ...own.shape });
  const complete = validate(schema, spec, spec.name);
  return exampleKindOf(spec) === "none" ? { ...complete, shots: null } : complete;
}

/** A dataset's own default instruction applies only if the experiment has not changed the instruction. */
export function hasUsualInstruction({ instruction }: Experiment): boolean {
  return instruction === DEFAULT_INSTRUCTION;
}

export function settingsOf(spec: MethodSpec): Record<string, unknown> {
  return Object.fromEntries(Object.entries(spec).filter(([key]) => !(key in methodBase.shape)));
}

/** Arms, draws and results know a method by its name, so a name must stand for one source. */
function checkMethodFiles(methods: readonly MethodSpec[]): void {
  for (const { name, source } of methods) {
    if (source === undefined) continue;
    if (!METHOD_NAME.test(name))
      throw new InputError("A method's name can have only up to 40 letters, digits and hyphens.");
    checkOwnName(name);
    if (methods.some((other) => other.name === name && other.source !== source))
      throw new InputError(`Two different methods are called ${name}. Give one another name.`);
  }
}

/** The practice model knows only the practice set, and that set is no test of any other model. */
function withDefaultSet(value: unknown): unknown {
  const given = z.looseObject({ models: experiment.shape.models.catch([]) }).safeParse(value).data;
  if (!given || given.datasets !== undefined) return value;
  const isPracticeOnly = given.models.every(({ name }) => isPractice(name));
  return { ...(value as object), datasets: [isPracticeOnly ? "practice" : "sample"] };
}

/** Accepts a string as shorthand for `{ [key]: string }`. */
function withShorthand<Schema extends z.ZodType>(key: string, schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => (typeof value === "string" ? { [key]: value } : value), schema);
}

function expandSource<Reference extends DatasetReference>(given: Reference): Reference {
  const named = parseSource(given.source);
  return { ...named, ...given, source: named.source };
}

function refuseDuplicates<T>(
  key: string,
  values: readonly T[],
  titleOf: (value: T) => string,
  identityOf = titleOf,
): void {
  const seen = new Set<string>();
  const repeated = values.find((value) => seen.size === seen.add(identityOf(value)).size);
  if (repeated === undefined) return;
  const message = `lists ${titleOf(repeated)} twice. Remove one, or make them differ.`;
  throw new ValidationError([{ path: [key], message }]);
}
