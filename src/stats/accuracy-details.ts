// Breakdowns of accuracy: position bias, calibration, survival by round, subjects, and the no-skill baselines.
import type { z } from "zod";
import type { AskStep, Item } from "../core/item.ts";
import { at, commonest, getOrMake, sum, times } from "../core/lists.ts";
import { longestScore, type OptionId, type Question } from "../core/question.ts";
import { type ConfusionCounts, countAnswer, scoreClasses } from "./class-scores.ts";
import { variance } from "./intervals.ts";
import { RunningMeans } from "./running-means.ts";
import type { detailsSchema } from "./summary-schema.ts";

const CALIBRATION_BINS = 10;

/** An item, with what the statistics need from its question and its method. */
export interface TallyEntry {
  item: Item;
  question: Question & { repeated?: boolean };
  /** The options remaining after each round of exclusion. */
  survivors: (readonly OptionId[])[];
  /** Undefined if the method has no `secondMark`. */
  secondMark: boolean | undefined;
}

/** Over all repeats, so a count of `answers` is of questions times repeats. */
export type Details = z.output<typeof detailsSchema>;

interface Picks {
  showings: number;
  questions: number;
  /** These two are by position. */
  picked: number[];
  right: number[];
}

/** The running totals from which `Details` are computed. */
export class DetailTally {
  readonly overall = new RunningMeans<"chance" | "longest" | "secondMark">();
  /** By the number of options shown. */
  readonly picks = new Map<number, Picks>();
  /** By option count and position, as "4 0". */
  readonly recall = new RunningMeans<string>();
  readonly binConfidence = new RunningMeans<number>();
  readonly binAccuracy = new RunningMeans<number>();
  readonly survival = new RunningMeans<number>();
  readonly survivalByChance = new RunningMeans<number>();
  readonly subjects = new RunningMeans<string>();
  readonly confusions: ConfusionCounts = new Map();

  /** `right` is null where the set gives no answer. */
  add({ item, question, survivors, secondMark }: TallyEntry, right: boolean | null): void {
    const widths = new Set<Picks>();
    for (const step of item.steps) {
      // Masked options cannot be picked, and scored texts have no position, so such steps say nothing about bias.
      if (step.kind !== "ask" || step.masked || step.logProbabilities) continue;
      if (step.missing?.length !== step.shown.length) widths.add(this.#addPick(step, question.gold));
    }
    for (const picks of widths) picks.questions++;
    if (right === null) return;
    if (secondMark !== undefined) this.overall.add("secondMark", secondMark);
    if (question.subject !== null) this.subjects.add(question.subject, right);
    // A written answer's confidence is always 1, so it is left out of calibration.
    const wasRead = item.steps.some(
      (step) => step.kind === "ask" && (step.labelMass ?? step.logProbabilities) !== undefined,
    );
    if (item.confidence !== undefined && wasRead) {
      // A bin holds its upper edge, as scikit-learn's do.
      const bin = Math.min(Math.max(Math.ceil(item.confidence * CALIBRATION_BINS), 1), CALIBRATION_BINS);
      this.binConfidence.add(bin, item.confidence);
      this.binAccuracy.add(bin, right);
    }

    const { gold, options } = question;
    if (gold === null) return;
    if (question.classes) countAnswer(this.confusions, at(options, gold), options[item.answer ?? -1] ?? null);
    this.overall.add("chance", 1 / options.length);
    this.overall.add("longest", longestScore(question));
    this.recall.add(`${options.length} ${gold}`, right);
    for (const [index, left] of survivors.entries()) {
      this.survival.add(index + 1, left.includes(gold));
      this.survivalByChance.add(index + 1, left.length / options.length);
    }
  }

  /** Positions that tie share the pick. */
  #addPick({ shown, probabilities }: AskStep, gold: OptionId | null): Picks {
    const picks = getOrMake(this.picks, probabilities.length, () => {
      return { showings: 0, questions: 0, picked: probabilities.map(() => 0), right: probabilities.map(() => 0) };
    });
    const most = probabilities.reduce((a, b) => Math.max(a, b), 0);
    const tied = probabilities.filter((probability) => probability === most).length;
    picks.showings++;
    for (const [position, probability] of probabilities.entries()) {
      if (probability === most) picks.picked[position] = at(picks.picked, position) + 1 / tied;
      if (shown[position] === gold) picks.right[position] = at(picks.right, position) + 1;
    }
    return picks;
  }
}

export function detailsOf(tallies: readonly DetailTally[]): Details {
  const pool = <Key extends string | number>(part: (tally: DetailTally) => RunningMeans<Key>): RunningMeans<Key> =>
    RunningMeans.pooled(tallies.map(part));
  const overall = pool((tally) => tally.overall);
  const [byChance, confidence] = [pool((tally) => tally.survivalByChance), pool((tally) => tally.binConfidence)];
  const recall = recallOf(pool((tally) => tally.recall));
  const bins = pool((tally) => tally.binAccuracy)
    .list()
    .map(({ key, mean, count }) => ({ answers: count, confidence: confidence.meanOf(key) ?? 0, accuracy: mean }));
  const error =
    sum(bins.map((bin) => bin.answers * Math.abs(bin.accuracy - bin.confidence))) /
    sum(bins.map(({ answers }) => answers));

  return {
    ...scoreClasses(tallies.map(({ confusions }) => confusions)),
    chance: overall.meanOf("chance"),
    longest: overall.meanOf("longest"),
    secondMark: overall.meanOf("secondMark"),
    picks: picksOf(tallies),
    recall,
    rstd: recall.length > 1 ? Math.sqrt(variance(recall.map((entry) => entry.recall))) : null,
    calibration: bins.length > 0 ? { error, bins } : null,
    survival: pool((tally) => tally.survival)
      .list()
      .map(({ key, mean, count }) => ({ round: key, answers: count, share: mean, chance: byChance.meanOf(key) ?? 0 })),
    subjects: pool((tally) => tally.subjects)
      .list()
      .map(({ key, mean, count }) => ({ subject: key, answers: count, accuracy: mean })),
  };
}

function picksOf(tallies: readonly DetailTally[]): Details["picks"] {
  const widths = [...new Set(tallies.flatMap(({ picks }) => [...picks.keys()]))].sort((a, b) => a - b);
  return widths.map((options) => {
    const repeats = tallies.flatMap(({ picks }) => picks.get(options) ?? []);
    const total = (part: "picked" | "right"): number[] =>
      times(options, (position) => sum(repeats.map((picks) => at(picks[part], position))));
    const showings = sum(repeats.map((picks) => picks.showings));
    const right = total("right");
    const withRight = sum(right);
    return {
      options,
      showings,
      questions: Math.max(...repeats.map(({ questions }) => questions)),
      shares: total("picked").map((count) => count / showings),
      rightShares: withRight > 0 ? right.map((count) => count / withRight) : null,
    };
  });
}

/** Uses only the commonest option count: positions that few questions have would dominate the deviation. */
function recallOf(recall: RunningMeans<string>): Details["recall"] {
  const entries = recall.list().map(({ key, mean, count }) => {
    const [options = 0, position = 0] = key.split(" ").map(Number);
    return { options, position, answers: count, recall: mean };
  });
  const usual =
    entries.length > 0 && commonest(entries.flatMap(({ options, answers }) => times(answers, () => options)));
  return entries
    .flatMap(({ options, ...entry }) => (options === usual ? entry : []))
    .sort((a, b) => a.position - b.position);
}
