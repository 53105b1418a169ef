import { InputError } from "../core/errors.ts";
import { counted } from "../core/format-text.ts";
import { at, sum } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import { isFile, listDatasetUses } from "../experiment/dataset-uses.ts";
import { stopsEarly } from "../experiment/settings.ts";
import { hasPrivateAddresses, withoutPrivateAddresses } from "../results/private-addresses.ts";
import { amount } from "../results/report/format-numbers.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { isNearTie } from "../runner/near-tie.ts";
import { modelNoise, summarisePlatform } from "./browser-and-gpu.ts";
import {
  choiceCode,
  countAnswers,
  hashAnswers,
  hashQuestions,
  itemsByPosition,
  packAnswers,
  packUnsound,
} from "./encoding/packed-answers.ts";
import { packQuestions } from "./encoding/packed-questions.ts";
import { packFigures, packIdentical, packModels, packPooled, packStops } from "./encoding/packed-results.ts";
import { pack } from "./encoding/url-hash.ts";
import { hashClasses, withListedClasses } from "./listed-classes.ts";
import { type LinkContents, readLink } from "./read-link.ts";

/** The most characters that answers may add to a link (8,000 answers or more). Mail and chat break longer links. */
const MAX_ANSWER_CHARACTERS = 7000;

/** What the sender allows a link to include. */
export interface SharingOptions {
  /** Their own questions, and the classes that they listed for any set. */
  questions: boolean;
  addresses: boolean;
}

/** What the sender's browser knows besides the run. */
export interface LocalData {
  /** Whole datasets, by pin. */
  sets: ReadonlyMap<string | null, readonly Question[]>;
  /** Bytes of weights, by model. */
  weights: ReadonlyMap<string, number>;
}

export interface CreatedLink {
  /** The link without the page's address. */
  hash: string;
  /** The names of the user's own datasets and classes: those embedded in the link, and those that a visitor must supply. */
  inside: string[];
  left: string[];
  /** Whether the run has private addresses, included in the link or not. */
  hasPrivateAddresses: boolean;
  /** How much of an unfinished run is in the link. Null for a finished run. */
  progress: string | null;
  notes: string[];
}

export async function makeLink(run: RunFile, allowed: SharingOptions, local: LocalData): Promise<CreatedLink> {
  const { experiment } = withoutPrivateAddresses(run, allowed.addresses);
  const references = listDatasetUses(experiment).map(({ reference }) => reference);
  const hasClasses = references.some(({ classes }) => classes);
  const classHashes = references.map(async (one) => (one.classes ? hashClasses(one, one.classes) : null));
  const { contents, hash } = await packWithAnswers(run, {
    experiment: withListedClasses(experiment, []),
    classHashes: hasClasses ? await Promise.all(classHashes) : undefined,
    status: run.status,
    migratedFrom: run.migratedFrom,
    platform: summarisePlatform(run),
    weights: run.experiment.models.map(({ name }) => {
      const bytes = local.weights.get(name);
      return bytes === undefined ? null : Math.ceil(bytes / 1e6);
    }),
    sets: references.map(({ pin }) => {
      const questions = local.sets.get(pin);
      return questions ? [questions.length, Math.ceil(JSON.stringify(packQuestions(questions)).length / 1000)] : null;
    }),
    rows: packFigures(run),
    pooled: packPooled(run),
    stops: packStops(run),
    models: packModels(run),
    identical: packIdentical(run),
    setSizes: run.setSizes,
    asked: await hashQuestions(run),
    answers: run.arms.map(() => ""),
  });
  const notes = contents.rest ? [describeOmittedAnswers(contents, run)] : [];

  // Embeds all of the user's datasets or none: a visitor who has one of the files has the others.
  const own = references.filter(isFile);
  let withQuestions: string | null = null;
  if (allowed.questions && (own.length > 0 || hasClasses)) {
    const allStored = own.every(({ pin }) => local.sets.has(pin));
    const sets = references.map((reference, index) => {
      const questions = isFile(reference) && local.sets.get(reference.pin);
      return questions ? { questions: packQuestions(questions) } : (contents.sets[index] ?? null);
    });
    withQuestions = allStored ? await pack({ ...contents, experiment, classHashes: undefined, sets }) : null;
    if (withQuestions === null)
      notes.push(
        allStored ? "Your questions are too large for a link." : "This browser does not hold the whole of your sets.",
      );
  }
  // Throws rather than return a link that could not be opened.
  await readLink(withQuestions ?? hash);

  const names = [...new Set(own.map(({ source }) => source)), ...(hasClasses ? ["your list of classes"] : [])];
  return {
    hash: withQuestions ?? hash,
    inside: withQuestions === null ? [] : names,
    left: withQuestions === null ? names : [],
    hasPrivateAddresses: hasPrivateAddresses(run),
    progress: describeProgress(run),
    notes,
  };
}

function describeProgress({ status, arms, progress, experiment }: RunFile): string | null {
  if (status === "finished") return null;
  const answers = sum(arms.map(({ items }) => items.length));
  return answers === 0
    ? "This link holds the experiment only. Results come in batches of questions, and the first is not complete."
    : `This link holds the results so far: ${amount(answers)} of ${counted(progress.total, "answer")}${stopsEarly(experiment) ? "" : ", with no verdict"}.`;
}

/** Packs the contents with as many answers as fit. */
async function packWithAnswers(run: RunFile, bare: LinkContents): Promise<{ contents: LinkContents; hash: string }> {
  const byPosition = itemsByPosition(run);
  const names = run.experiment.models.map(({ name }) => name);
  const answers = run.arms.map(({ model, method }, arm) => {
    const noise = modelNoise(bare.platform, names.indexOf(model));
    const marks = at(byPosition, arm).map(
      (item) => item && { choice: choiceCode(item), nearTie: isNearTie(item, method, noise) },
    );
    return packAnswers(marks);
  });

  const bareHash = await pack(bare);
  let contents: LinkContents = { ...bare, answers, unsound: packUnsound(byPosition) };
  let kept = answers.reduce((most, { length }) => Math.max(most, length), 0);
  while (bareHash !== null) {
    const hash = await pack(contents);
    const taken = hash === null ? 2 * MAX_ANSWER_CHARACTERS : hash.length - bareHash.length;
    if (hash !== null && taken <= MAX_ANSWER_CHARACTERS) return { contents, hash };
    if (kept === 0) break;
    kept = Math.floor((0.95 * kept * MAX_ANSWER_CHARACTERS) / taken);
    const rest: LinkContents["rest"] = [kept, await hashAnswers(byPosition, kept)];
    contents = { ...bare, rest, answers: answers.map((text) => text.slice(0, kept)) };
  }
  throw new InputError(
    `This run's table of ${counted(run.rows.length, "row")} is too large for a link. Share its run file.`,
  );
}

function describeOmittedAnswers({ answers }: LinkContents, { arms }: RunFile): string {
  const held = sum(answers.map(countAnswers));
  const all = sum(arms.map(({ items }) => items.length));
  return `The link has room for ${amount(held)} of the ${counted(all, "answer")}, and holds a checksum of the others. Its figures are of all.`;
}
