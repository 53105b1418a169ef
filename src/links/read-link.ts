// Parses a link and checks that it is safe to show. Only running it again can check its results.
import { z } from "zod";
import { InputError, messageOf } from "../core/errors.ts";
import { printable } from "../core/format-text.ts";
import { at } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import { count } from "../core/schema-parts.ts";
import { sourceKind } from "../datasets/sources/parse-source.ts";
import { hasPassword } from "../datasets/sources/secret-urls.ts";
import { parseCustomSource } from "../engines/custom-model-source.ts";
import { checkGrid, countArms, expandArms } from "../experiment/arms.ts";
import { type DatasetUse, listDatasetUses } from "../experiment/dataset-uses.ts";
import { type Experiment, parseRecordedExperiment } from "../experiment/schema.ts";
import { checkNesting, validate } from "../experiment/validation.ts";
import { sha256 } from "../io/hash.ts";
import { STATUSES } from "../results/run-file/schema.ts";
import { platformSchema } from "./browser-and-gpu.ts";
import { migrateLink } from "./encoding/migrate.ts";
import { packedQuestionsSchema, unpackQuestions } from "./encoding/packed-questions.ts";
import {
  type Figures,
  markIdentical,
  packedIdentical,
  packedModels,
  packedPooled,
  packedRow,
  packedStops,
  unpackFigures,
  unpackModels,
  unpackPooled,
} from "./encoding/packed-results.ts";
import { findLink, linkVersion, unpack } from "./encoding/url-hash.ts";

const shortHash = z.string().max(64);

/** Keys may be added, as optional ones. Any other change is a new version. */
const contentsSchema = z.object({
  experiment: z.looseObject({}),
  status: z.enum(STATUSES),
  /** The format version that the run was first stored in, if that was an earlier version. */
  migratedFrom: z.literal(1).optional(),
  platform: platformSchema,
  /** For each model, its weights in megabytes, if the sender knew. */
  weights: z.array(count.nullable()),
  /** For each dataset: the questions themselves, or their count and kilobytes, or null if the sender did not know. */
  sets: z.array(z.union([z.object({ questions: packedQuestionsSchema }), z.tuple([count, count]), z.null()])),
  /** For each dataset whose listed classes are left out, their `hashClasses`. Absent if none are. */
  classHashes: z.array(shortHash.nullable()).optional(),
  rows: z.array(packedRow),
  pooled: packedPooled,
  stops: packedStops,
  models: packedModels,
  identical: packedIdentical,
  setSizes: z.array(count).optional(),
  /** A hash of the questions as they were asked. */
  asked: shortHash,
  /** If not every answer fits: the position at which the answers end, and a hash of the rest. */
  rest: z.tuple([count, shortHash]).optional(),
  /** For each arm. */
  answers: z.array(z.string()),
  /** For each arm, "1" at the position of each answer that fails `isSound`. Absent if there are none. */
  unsound: z.array(z.string()).optional(),
});

export type LinkContents = z.output<typeof contentsSchema>;

export interface LinkedDataset extends DatasetUse {
  /** Set if the questions are embedded in the link. */
  questions?: Question[];
  /** Set if the sender listed classes, and left them out. */
  classesHash?: string;
  size?: { questions: number; bytes: number };
}

export interface Link
  extends
    Figures,
    Omit<LinkContents, "experiment" | "sets" | "classHashes" | "rows" | "stops" | "pooled" | "models" | "identical"> {
  /** The link without its address. */
  hash: string;
  experiment: Experiment;
  sets: LinkedDataset[];
}

/** Accepts a link from any origin, with any text around it. Fetches nothing. */
export async function readLink(pasted: string): Promise<Link> {
  const hash = findLink(pasted);
  const value = await unpack(hash);
  try {
    checkNesting(value);
    return { hash, ...(await parseContents(linkVersion(hash) === 1 ? migrateLink(value) : value)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // The cause may quote the link's own text, so it is shortened and stripped of control characters.
    const cause = printable(messageOf(error).slice(0, 1000));
    throw new InputError(`This link cannot be used: ${cause}`);
  }
}

async function parseContents(value: unknown): Promise<Omit<Link, "hash">> {
  const {
    experiment: given,
    rows,
    stops,
    pooled,
    models: compared,
    identical,
    sets,
    classHashes,
    ...rest
  } = validate(contentsSchema, value, "link");
  const experiment = parseRecordedExperiment(given);
  await checkHashes(experiment);
  checkGrid(experiment);
  const uses = listDatasetUses(experiment);
  checkNames(experiment, uses);
  const { length: models } = experiment.models;
  const arms = countArms(experiment);
  const fits =
    rest.answers.length === arms &&
    rows.length * experiment.repeats === arms &&
    sets.length === uses.length &&
    rest.weights.length === models &&
    rest.platform.models.length === models;
  if (!fits) throw new InputError("its results are not those of its experiment.");

  const linked = sets.map(async (set, index): Promise<LinkedDataset> => {
    const classesHash = classHashes?.[index] ?? undefined;
    const use = { ...at(uses, index), ...(classesHash !== undefined && { classesHash }) };
    if (set === null) return use;
    if ("questions" in set) return { ...use, questions: await unpackQuestions(set.questions, use.reference) };
    return { ...use, size: { questions: set[0], bytes: 1000 * set[1] } };
  });
  const planned = expandArms(experiment, () => 0);
  const figures = {
    ...unpackFigures(rows, planned, experiment.baseline, stops),
    ...(pooled && { pooled: unpackPooled(pooled) }),
    ...(compared && { modelComparisons: unpackModels(compared) }),
  };
  markIdentical(figures, identical);
  return { ...rest, experiment, sets: await Promise.all(linked), ...figures };
}

async function checkHashes({ methods }: Experiment): Promise<void> {
  for (const { name, source, hash } of methods) {
    if (source !== undefined && hash !== (await sha256(source)))
      throw new InputError(`the source of ${name} does not match its hash.`);
  }
}

function checkNames({ models, datasets }: Experiment, sets: readonly DatasetUse[]): void {
  const references = sets.map(({ reference }) => reference);
  // These names are printed with the results, so they must not control a terminal or disguise a host.
  const names = [
    ...models.flatMap((model) => Object.values(model)),
    ...datasets.map(({ name }) => name),
    ...references.flatMap(({ source, config, split }) => [source, config, split]),
  ];
  if (names.some((name) => typeof name === "string" && name !== printable(name)))
    throw new InputError("a name in it holds a control character.");
  // Throws for a URL with a password or a query.
  for (const { name, endpoint } of models) if (endpoint === undefined) parseCustomSource(name);
  if (references.some(({ pin }) => pin === null)) throw new InputError("a set in it is not pinned.");
  if (references.some(({ source }) => sourceKind(source) === "address" && hasPassword(source)))
    throw new InputError("an address in it is malformed, or holds a password.");
}
