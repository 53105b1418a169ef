// Compares a visitor's run with the link that it was made from, question by question.
import { counted, printable } from "../../core/format-text.ts";
import { AXES, AXIS_NAMES, describeAxes } from "../../core/grid-axes.ts";
import type { Item } from "../../core/item.ts";
import { at, groupBy, groupsOf } from "../../core/lists.ts";
import type { Arm } from "../../experiment/arms.ts";
import { judgingOf } from "../../experiment/judging.ts";
import { describeCorrections } from "../../experiment/rules-since-v1.ts";
import { amount, percent } from "../../results/report/format-numbers.ts";
import type { Table } from "../../results/report/table.ts";
import { describeVerdicts } from "../../results/report/verdicts.ts";
import type { RunFile } from "../../results/run-file/run-file.ts";
import { isNearTie } from "../../runner/near-tie.ts";
import { comparePairs } from "../../stats/compare-pairs.ts";
import { type Mark, markOf } from "../../stats/correctness-marks.ts";
import { type Pair as MarkPair, soundPairs } from "../../stats/paired-comparison.ts";
import { drawShown, drawsIn, summarise, type Summary } from "../../stats/summary.ts";
import { Tally } from "../../stats/tally.ts";
import { modelNoise, summarisePlatform } from "../browser-and-gpu.ts";
import {
  choiceCode,
  hashAnswers,
  hashQuestions,
  isRightChoice,
  itemsByPosition,
  type PackedAnswer,
  unpackAnswer,
} from "../encoding/packed-answers.ts";
import { thousandths } from "../encoding/packed-results.ts";
import type { Link } from "../read-link.ts";
import { experimentChanges, platformChanges } from "./differences.ts";
import { partAskedBy } from "./part-of-link.ts";

const MAX_LISTED = 50;

export interface Reproduction {
  /** A replication has another model, or other settings. */
  kind: "Reproduction" | "Replication";
  /** The link's hash. */
  hash: string;
  findings: string[];
  /** Never empty: one line says so if nothing differs. */
  differences: string[];
  tables: Table[];
}

/** One question in one arm, as both runs answered it. */
interface Pair {
  arm: number;
  item: Item;
  sent: PackedAnswer & { sound: boolean };
  matches: boolean;
  nearTie: boolean;
}

export async function compareWithLink(whole: Link, run: RunFile): Promise<Reproduction> {
  const changes = experimentChanges(whole, run);
  const corrections = whole.migratedFrom && !run.migratedFrom ? describeCorrections(run.corrections) : [];
  const kind = changes.length + corrections.length > 0 ? "Replication" : "Reproduction";
  const found = [...changes, ...platformChanges(whole, run)].map(printable);
  const differences = found.length > 0 ? found : ["The model, settings, GPU, browser and versions are the sender's."];
  const part = partAskedBy(whole, run);
  const link = part ?? whole;
  const hasSameArms =
    link.arms.length === run.arms.length &&
    link.experiment.repeats === run.experiment.repeats &&
    link.arms.every(({ method }, arm) => method === at(run.arms, arm).method);
  if (!part && (!hasSameArms || link.asked !== (await hashQuestions(run)))) {
    const findings = [
      `This run has other ${hasSameArms ? "questions" : "methods or models"} than the link, so their answers cannot be compared.`,
      ...corrections,
    ];
    return { kind: "Replication", hash: link.hash, findings, differences, tables: [] };
  }

  const byPosition = itemsByPosition(run);
  const pairs = pairAnswers(link, run, byPosition);
  const findings = [
    describeAgreement(pairs.flat()),
    ...(kind === "Replication" && run.status === "finished" ? compareAccuracies(run, pairs) : []),
    ...corrections,
    ...(part
      ? ["This run asks only the first of the link's questions, and the claimed figures are of all."]
      : await caveats(link, run, byPosition, pairs)),
  ];
  const tables = [methodTable(link, run, pairs), ...mismatchTable(run, pairs.flat())];
  return { kind, hash: link.hash, findings, differences, tables };
}

/** Another model's answers are expected to differ, so each method's accuracy is tested against the sender's. */
function compareAccuracies(run: RunFile, pairs: readonly Pair[][]): string[] {
  const { repeats } = run.experiment;
  const drawOf = drawsIn(run.questions);
  const family = groupsOf(pairs, repeats).map((ofRepeats, row) => {
    const arm = at(run.arms, row * repeats);
    const both = Array.from(
      groupBy(ofRepeats.flat(), ({ item }) => item.id),
      ([id, answers]): MarkPair => {
        const draw = drawShown(arm, drawOf(arm.dataset, id));
        return [
          { draw, marks: answers.flatMap((pair) => sentMark(pair) ?? []) },
          { draw, marks: answers.flatMap(({ item }) => markOf(item) ?? []) },
        ];
      },
    );
    return { name: armName(arm, run), repeats, pairs: soundPairs(both).pairs };
  });
  const compared = comparePairs(family, judgingOf(run.experiment, true));
  if (compared.every(({ paired }) => paired.fixed + paired.broken === 0)) return [];
  const differing = compared.filter(({ paired }) => paired.verdict === "better" || paired.verdict === "worse");
  if (differing.length === 0) return ["No method's accuracy differs from the link's by more than chance explains."];
  return describeVerdicts(
    differing.map(({ name, paired }) => ({ paired, subject: `${name} here`, against: "in the link" })),
  );
}

function sentMark({ item, sent }: Pair): Mark | null {
  const right = isRightChoice(sent.choice, item);
  return right === null ? null : { right, sound: sent.sound, unreadable: sent.choice === 0 };
}

/** Says what the count of matches leaves out, and whether the link's figures follow from its answers. */
async function caveats(
  link: Link,
  run: RunFile,
  byPosition: readonly (Item | undefined)[][],
  pairs: readonly Pair[][],
): Promise<string[]> {
  if (run.status !== "finished") return ["This run has not finished, so that is of the answers so far."];
  if (link.status !== "finished") return ["The sender's run did not finish, so that is of the answers it had."];
  if (link.arms.some(({ stop }, arm) => stop?.after !== at(run.arms, arm).stop?.after))
    return ["The runs stopped at different questions, so that is of the answers that both have."];
  // A version 1 link does not say which answers were sound, so some of its comparisons cannot be recomputed.
  const comparable = !link.migratedFrom || link.rows.every(({ unanswered }) => unanswered === 0);
  const checkFigures = (sent: KeyFigures): string[] =>
    keyFigures(sent, comparable) === keyFigures(link, comparable)
      ? []
      : ["The link's figures do not follow from its own answers, so do not trust them."];
  if (!link.rest) return checkFigures(summariseSentAnswers(run, pairs));

  const same = link.rest[1] === (await hashAnswers(byPosition, link.rest[0]));
  return [
    `The link had no room for the rest; by their checksum, ${same ? "they all match" : "at least one differs"}.`,
    ...(same && pairs.flat().every(({ matches }) => matches) ? checkFigures(run) : []),
  ];
}

function pairAnswers(link: Link, run: RunFile, byPosition: readonly (Item | undefined)[][]): Pair[][] {
  const platform = summarisePlatform(run);
  return run.arms.map(({ model, method }, arm) => {
    const index = run.experiment.models.findIndex(({ name }) => name === model);
    const noise = Math.max(modelNoise(link.platform, index), modelNoise(platform, index));
    return at(byPosition, arm).flatMap((item, position) => {
      const sent = unpackAnswer(at(link.answers, arm), position);
      if (!item || !sent) return [];
      const matches = sent.choice === choiceCode(item);
      // If noise flipped a choice, the choice is a near-tie in both runs.
      const nearTie = !matches && sent.nearTie && isNearTie(item, method, noise);
      return { arm, item, sent: { ...sent, sound: link.unsound?.[arm]?.[position] !== "1" }, matches, nearTie };
    });
  });
}

/** "198 of 200 answers match; both others were near-ties." */
function describeAgreement(pairs: readonly Pair[]): string {
  if (pairs.length === 0) return "No question has been answered in both runs.";
  const others = pairs.filter(({ matches }) => !matches).length;
  const close = pairs.filter(({ nearTie }) => nearTie).length;
  const start = `${amount(pairs.length - others)} of ${counted(pairs.length, "answer")} ${pairs.length === 1 ? "matches" : "match"}`;
  if (others === 0) return `${start}.`;
  if (others === 1) return `${start}; the other was ${close === 1 ? "a" : "no"} near-tie.`;
  if (close === others) return `${start}; ${others === 2 ? "both" : `all ${amount(others)}`} others were near-ties.`;
  const some =
    close === 0 ? "none was a near-tie" : close === 1 ? "1 was a near-tie" : `${amount(close)} were near-ties`;
  return `${start}; of the other ${amount(others)}, ${some}.`;
}

/** Scores the sender's answers against the visitor's copy of the right answers. */
function summariseSentAnswers(run: RunFile, pairs: readonly Pair[][]): Summary {
  const arms = run.arms.map((planned, arm) => {
    const tally = new Tally();
    for (const pair of at(pairs, arm)) {
      const mark = sentMark(pair);
      if (mark) tally.marks.set(pair.item.id, mark);
      tally.items++;
    }
    // A link does not say why an answer is missing, and an arm in which no prompt fitted has no accuracy.
    if (at(pairs, arm).every(({ sent }) => sent.choice === 0)) Object.assign(tally.outcomes, planned.outcomes);
    return { ...planned, tally };
  });
  return summarise(arms, drawsIn(run.questions), judgingOf(run.experiment, true));
}

type KeyFigures = Pick<Summary, "rows" | "comparisons" | "pooled">;

function keyFigures({ rows, comparisons, pooled = [] }: KeyFigures, withComparisons: boolean): string {
  return JSON.stringify([
    rows.map(({ accuracy }) => thousandths(accuracy ?? 0)),
    withComparisons &&
      [...comparisons, ...pooled].map(({ fixed, broken, difference, verdict }) => [
        fixed,
        broken,
        thousandths(difference),
        verdict,
      ]),
  ]);
}

function methodTable(link: Link, run: RunFile, pairs: readonly Pair[][]): Table {
  return {
    title: "Against the link",
    columns: ["Method", "Claimed", "Here", "Matching", "Near-ties", "Others"],
    rows: groupsOf(pairs, run.experiment.repeats).map((repeats, row) => {
      const all = repeats.flat();
      const [matching, close] = [all.filter(({ matches }) => matches), all.filter(({ nearTie }) => nearTie)];
      return [
        armName(at(run.arms, row * run.experiment.repeats), run),
        percent(link.rows[row]?.accuracy),
        percent(run.rows[row]?.accuracy),
        `${amount(matching.length)} of ${amount(all.length)}`,
        amount(close.length),
        amount(all.length - matching.length - close.length),
      ];
    }),
  };
}

function mismatchTable(run: RunFile, pairs: readonly Pair[]): Table[] {
  const differing = pairs.filter(({ matches }) => !matches).toSorted((a, b) => Number(a.nearTie) - Number(b.nearTie));
  if (differing.length === 0) return [];
  const shown = (choice: number, item: Item): string => {
    if (choice === 0) return "no answer";
    const right = isRightChoice(choice, item);
    const what = at(run.questions, item.question).options.length === 0 ? "written" : `option ${choice}`;
    return right === null ? what : `${what}, ${right ? "right" : "wrong"}`;
  };
  const rows = differing.slice(0, MAX_LISTED).map(({ arm, item, sent, nearTie }) => {
    const { repeat } = at(run.arms, arm);
    const name = armName(at(run.arms, arm), run) + (run.experiment.repeats > 1 ? `, repeat ${repeat + 1}` : "");
    return [name, printable(item.id), shown(sent.choice, item), shown(choiceCode(item), item), nearTie ? "yes" : "no"];
  });
  const caption = differing.length > MAX_LISTED ? `The first ${MAX_LISTED} of ${amount(differing.length)}.` : undefined;
  return [
    { title: "Answers that differ", caption, columns: ["Method", "Question", "In the link", "Here", "Near-tie"], rows },
  ];
}

/** The method's label, with its value on each axis that varies. */
function armName(arm: Arm, { experiment }: RunFile): string {
  const varied = AXIS_NAMES.filter((axis) => AXES[axis].values(experiment).length > 1);
  return [arm.label, ...describeAxes(arm, varied)].join(" · ");
}
