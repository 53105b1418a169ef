import { InputError } from "../core/errors.ts";
import { at, sum } from "../core/lists.ts";
import type { Question } from "../core/question.ts";
import { counted } from "../core/format-text.ts";
import { isNearTie } from "../runner/near-tie.ts";
import { amount } from "../results/report/format-numbers.ts";
import { hasPrivateAddresses, withoutPrivateAddresses } from "../results/private-addresses.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import {
  choiceOf,
  countMarks,
  digestOfAnswers,
  digestOfQuestions,
  itemsInPlace,
  writeMarks,
  writeUnsound,
} from "./packed-answers.ts";
import { packFigures } from "./packed-figures.ts";
import { pack } from "./url-encoding.ts";
import { noiseOf, platformOf } from "./platform.ts";
import { type Contents, readLink } from "./read-link.ts";
import { isFile, packSet, setsOf } from "./datasets.ts";

/** Characters that the answers may add to a link: 8,000 of them or more. Mail and chat break much longer links. */
const ROOM_FOR_ANSWERS = 7000;

/** What the sender lets a link give away. */
export interface Disclosure {
  questions: boolean;
  addresses: boolean;
}

/** What the sender's browser knows besides the run. */
export interface AtHand {
  /** Whole sets, by pin. */
  sets: ReadonlyMap<string | null, readonly Question[]>;
  /** Bytes of weights, by model. */
  weights: ReadonlyMap<string, number>;
}

export interface MadeLink {
  /** The link, but for the page's address. */
  hash: string;
  /** The user's own sets, by name: those that are in the link, and those that a visitor is asked for. */
  inside: string[];
  left: string[];
  /** Whether the run has any, in the link or not. */
  hasPrivateAddresses: boolean;
  notes: string[];
}

interface Packed {
  contents: Contents;
  hash: string;
}

export async function makeLink(run: RunFile, allowed: Disclosure, atHand: AtHand): Promise<MadeLink> {
  const { experiment } = withoutPrivateAddresses(run, allowed.addresses);
  const references = setsOf(experiment).map(({ reference }) => reference);
  const { contents, hash } = await withAnswers(run, {
    experiment,
    status: run.status,
    migratedFrom: run.migratedFrom,
    platform: platformOf(run),
    weights: run.experiment.models.map(({ name }) => {
      const bytes = atHand.weights.get(name);
      return bytes === undefined ? null : Math.ceil(bytes / 1e6);
    }),
    sets: references.map(({ pin }) => {
      const questions = atHand.sets.get(pin);
      return questions ? [questions.length, Math.ceil(JSON.stringify(packSet(questions)).length / 1000)] : null;
    }),
    rows: packFigures(run),
    asked: await digestOfQuestions(run),
    answers: run.arms.map(() => ""),
  });
  const notes = contents.rest ? [aboutTheRest(contents, run)] : [];

  // All of the user's sets go in, or none: a visitor who has one file has the others.
  const own = references.filter(isFile);
  let whole: string | null = null;
  if (allowed.questions && own.length > 0) {
    const isHere = own.every(({ pin }) => atHand.sets.has(pin));
    const sets = references.map((reference, index) => {
      const questions = isFile(reference) && atHand.sets.get(reference.pin);
      return questions ? { questions: packSet(questions) } : (contents.sets[index] ?? null);
    });
    whole = isHere ? await pack({ ...contents, sets }) : null;
    if (whole === null)
      notes.push(
        isHere ? "Your questions are too large for a link." : "This browser does not hold the whole of your sets.",
      );
  }
  // No link is handed out that would be refused.
  await readLink(whole ?? hash);

  const names = [...new Set(own.map(({ source }) => source))];
  return {
    hash: whole ?? hash,
    inside: whole === null ? [] : names,
    left: whole === null ? names : [],
    hasPrivateAddresses: hasPrivateAddresses(run),
    notes,
  };
}

/** As many as there is room for. */
async function withAnswers(run: RunFile, bare: Contents): Promise<Packed> {
  const placed = itemsInPlace(run);
  const names = run.experiment.models.map(({ name }) => name);
  const answers = run.arms.map(({ model, method }, arm) => {
    const noise = noiseOf(bare.platform, names.indexOf(model));
    const marks = at(placed, arm).map(
      (item) => item && { choice: choiceOf(item), nearTie: isNearTie(item, method, noise) },
    );
    return writeMarks(marks);
  });

  const least = await pack(bare);
  let contents: Contents = { ...bare, answers, unsound: writeUnsound(placed) };
  let kept = answers.reduce((most, { length }) => Math.max(most, length), 0);
  while (least !== null) {
    const hash = await pack(contents);
    const taken = hash === null ? 2 * ROOM_FOR_ANSWERS : hash.length - least.length;
    if (hash !== null && taken <= ROOM_FOR_ANSWERS) return { contents, hash };
    if (kept === 0) break;
    kept = Math.floor((0.95 * kept * ROOM_FOR_ANSWERS) / taken);
    const rest: Contents["rest"] = [kept, await digestOfAnswers(placed, kept)];
    contents = { ...bare, rest, answers: answers.map((text) => text.slice(0, kept)) };
  }
  throw new InputError(
    `This run's table of ${counted(run.rows.length, "row")} is too large for a link. Share its run file.`,
  );
}

function aboutTheRest({ answers }: Contents, { arms }: RunFile): string {
  const held = sum(answers.map(countMarks));
  const all = sum(arms.map(({ items }) => items.length));
  return `The link has room for ${amount(held)} of the ${counted(all, "answer")}, and holds a checksum of the others. Its figures are of all.`;
}
