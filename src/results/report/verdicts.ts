import { counted } from "../../core/format-text.ts";
import { ALPHA, type Paired } from "../../stats/paired-comparison.ts";
import { SMALLEST_DIFFERENCE } from "../../stats/power.ts";
import { mcNemar } from "../../stats/significance.ts";
import type { OneSided } from "../../stats/summary.ts";
import { amount, points, signed, span } from "./format-numbers.ts";

const ONE_DRAW = "All questions of a repeat had the same examples, so a verdict holds only for those.";

export interface NamedComparison {
  paired: Paired;
  /** The names of the compared side and of its baseline. */
  subject: string;
  against: string;
  /** A sentence to follow the verdict. */
  more?: string;
  /** The most questions that the dataset could give. */
  setSize?: number;
}

/** A sentence for each verdict, with "better" and "worse" first. `tests` is the size of their family. */
export function describeVerdicts(compared: readonly NamedComparison[], tests = compared.length): string[] {
  return [
    ...compared.filter(({ paired }) => isDecided(paired)).map((one) => withMore(describeDecided(one), one)),
    ...compared.filter(({ paired }) => paired.verdict === "same").map((one) => withMore(describeSame(one), one)),
    ...compared
      .filter(({ paired }) => paired.verdict === "too close to call")
      .map((one) => withMore(describeUndecided(one, tests), one)),
    ...(compared.some(({ paired }) => isDecided(paired) && paired.draws === 1) ? [ONE_DRAW] : []),
  ];
}

/** Says how many questions only one side could answer. Verdicts ignore those questions. */
export function describeOneSided(
  { onlyArm, onlyBaseline }: Pick<OneSided, "onlyArm" | "onlyBaseline">,
  arm: string,
  baseline: string,
): string[] {
  const sentence = (count: number, able: string, unable: string): string =>
    `${able} could take ${counted(count, "question")} that ${unable} could not (too long, refused or unreliable). ` +
    "The comparison leaves them out.";
  return [
    ...(onlyArm > 0 ? [sentence(onlyArm, arm, baseline)] : []),
    ...(onlyBaseline > 0 ? [sentence(onlyBaseline, baseline, arm)] : []),
  ];
}

function withMore(verdict: string, { more }: NamedComparison): string {
  return more === undefined ? verdict : `${verdict} ${more}`;
}

function isDecided({ verdict }: Paired): boolean {
  return verdict === "better" || verdict === "worse";
}

function describeDecided({ subject, against, paired: { verdict, difference, interval } }: NamedComparison): string {
  const [low, high] = interval;
  const range = span(verdict === "better" ? interval : [-high, -low], points);
  return `${subject} is ${verdict ?? ""} than ${against} by ${points(Math.abs(difference))} points (${range}).`;
}

function describeSame({ subject, against, paired }: NamedComparison): string {
  const identical = paired.identical ? ": the answers are identical" : "";
  return `${subject} is the same as ${against}, within the margin (${span(paired.interval, signed)} points)${identical}.`;
}

function describeUndecided({ subject, against, paired, setSize }: NamedComparison, comparisons: number): string {
  return paired.identical
    ? `${subject} against ${against}: the answers are identical, on all ${counted(paired.questions, "question")}.`
    : `${subject} is too close to call${explainUndecided(paired, comparisons, setSize)}.`;
}

function explainUndecided(paired: Paired, comparisons: number, setSize = Infinity): string {
  const { questions, questionsToTell, fixed, broken, unreadable, difference, interval, p } = paired;
  if (unreadable > 0 && mcNemar(fixed, broken) <= ALPHA)
    return `: replies that could not be read, in ${counted(unreadable, "question")}, could account for the difference`;
  const tooSmall =
    ` (${span(interval, signed)} points, on ${counted(questions, "question")}): this set is too small to tell` +
    (questions < setSize ? `, even if all ${amount(setSize)} of its questions were asked` : "");
  if (questionsToTell > Math.max(questions, setSize)) return tooSmall;
  // Two significant digits are enough for an estimate. Rounding up keeps it above the current count.
  const step = 10 ** Math.max(0, String(questionsToTell).length - 2);
  if (questionsToTell > questions)
    return `; about ${amount(Math.min(setSize, Math.ceil(questionsToTell / step) * step))} questions would tell`;
  if (Math.abs(difference) < SMALLEST_DIFFERENCE) {
    const smallest = amount(100 * SMALLEST_DIFFERENCE);
    return `: any difference is small (${span(interval, signed)} points), as there were enough questions to detect ${smallest}`;
  }
  const corrected = p !== null && p <= ALPHA ? ` once ${comparisons} comparisons are allowed for` : "";
  return corrected + (questions < setSize ? "; more questions would tell" : tooSmall);
}
