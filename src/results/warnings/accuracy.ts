// Signs that an accuracy measures something other than what the model knows.
import { counted } from "../../core/format-text.ts";
import { AXIS_NAMES, describeGroupAxis } from "../../core/grid-axes.ts";
import { at, groupBy, sum } from "../../core/lists.ts";
import type { Arm } from "../../experiment/arms.ts";
import { labelAt } from "../../readings/prompts/labels.ts";
import type { Row, TalliedArm } from "../../stats/summary.ts";
import { LOW_LABEL_MASS } from "../../stats/tally.ts";
import type { MethodResult } from "../method-result.ts";
import { commonestClassScore } from "../report/class-tables.ts";

/** On fewer questions, a healthy model can favour a letter or fail to beat chance by luck. */
const MIN_QUESTIONS = 20;
const NEARLY_ALWAYS = 0.9;
/** How much more often a letter must be picked than it is right. */
const MIN_EXCESS_PICKS = 0.2;
const MANY_TOO_LONG = 0.1;
/** A grid can have the same problem in dozens of groups. */
const MAX_NAMED = 3;

type Group = readonly MethodResult<TalliedArm & Arm>[];

/** Checks each group separately, so that healthy groups cannot hide a problem, and warns once per model and check. */
export function accuracyWarnings(allGroups: readonly Group[]): string[] {
  return [...groupBy(allGroups, (group) => at(group, 0).arm.model)].flatMap(([model, groups]) => {
    return CHECKS.flatMap(({ find, describe }) => {
      const found = groups.flatMap((group) => {
        const evidence = find(group);
        return evidence === null ? [] : [`${describeGroup(group, groups)}${evidence}`];
      });
      const more = found.length > MAX_NAMED ? [`and ${found.length - MAX_NAMED} more`] : [];
      return found.length > 0 ? [`${model}: ${describe([...found.slice(0, MAX_NAMED), ...more].join("; "))}`] : [];
    });
  });
}

const CHECKS: { find: (group: Group) => string | null; describe: (evidence: string) => string }[] = [
  {
    find: lowLabelMass,
    describe: (evidence) =>
      `the median probability of replying with any label is under ${LOW_LABEL_MASS} (${evidence}), so the model ` +
      "mostly wants to say something else. More examples or another layout may help.",
  },
  {
    find: oneLetter,
    describe: (evidence) =>
      `it nearly always picks one letter (${evidence}), so those answers say little about what it knows. ` +
      "More examples, a larger model or the cloze reading may help.",
  },
  {
    find: (group) => notAbove(group, ({ chance }) => chance),
    describe: (evidence) =>
      `accuracy is not clearly better than chance (${evidence}). The set may be too hard for it, or the run too small.`,
  },
  {
    find: (group) =>
      notAbove(
        group,
        ({ chance, longest, classes }) => (!classes && (longest ?? 0) > (chance ?? 0) ? longest : null),
        true,
      ),
    describe: (evidence) =>
      `accuracy is not clearly better than always picking the longest option (${evidence}), which takes no knowledge.`,
  },
  {
    find: (group) => notAbove(group, commonestClassScore, true),
    describe: (evidence) =>
      `accuracy is not clearly better than always picking the commonest class (${evidence}). Macro-F1 says more.`,
  },
  {
    find: manyTooLong,
    describe: (evidence) =>
      `many questions are too long for the context (${evidence}), so accuracy partly measures what fits. ` +
      "Use fewer examples or options, or raise the context.",
  },
];

function lowLabelMass(methods: Group): string | null {
  const arms = methods.flatMap((method) => method.arms);
  const low = sum(arms.map(({ tally }) => tally.stepsWithLowLabelMass));
  const all = sum(arms.map(({ tally }) => tally.stepsWithLabelMass));
  return low > all / 2 ? `${percent(low / all)} of showings` : null;
}

function oneLetter(methods: Group): string | null {
  const collapses = methods
    .flatMap(({ row }) => row.details.picks)
    .filter(({ options, questions }) => options > 1 && questions >= MIN_QUESTIONS)
    .flatMap(({ options, showings, shares, rightShares }) => {
      const position = shares.findIndex((share) => share >= NEARLY_ALWAYS);
      const share = shares[position];
      if (share === undefined || share - (rightShares?.[position] ?? 0) < MIN_EXCESS_PICKS) return [];
      return [
        {
          options,
          showings,
          picked: Math.round(share * showings),
          letter: labelAt(at(methods, 0).arm, position, options),
        },
      ];
    })
    .sort((a, b) => b.showings - a.showings);
  // Methods share calls, so their showings cannot be added up. For each option count, report the method with the most.
  const told = Array.from(groupBy(collapses, ({ options }) => options).values(), (same) => at(same, 0))
    .slice(0, MAX_NAMED)
    .map(
      ({ letter, picked, showings, options }) =>
        `${letter} in ${partOf(picked, showings, "showing")} of ${options} options`,
    );
  return told.length > 0 ? told.join(", ") : null;
}

/** Names the methods whose interval reaches down to a no-skill score. */
function notAbove(
  methods: Group,
  scoreOf: (details: Row["details"]) => number | null,
  onlyAboveChance = false,
): string | null {
  const behind = methods.flatMap(({ label, row: { questions, interval, details } }) => {
    const score = scoreOf(details);
    if (score === null || !interval || questions < MIN_QUESTIONS || interval[0] > score) return [];
    // A method that does not beat chance already has its own warning.
    return onlyAboveChance && interval[0] <= (details.chance ?? 0) ? [] : [{ label, score }];
  });
  const [first] = behind;
  if (!first) return null;
  const names =
    behind.length === methods.length && behind.length > 1
      ? "every method"
      : behind.map(({ label }) => label).join(", ");
  return `${names}, against ${percent(first.score)}`;
}

function manyTooLong(methods: Group): string | null {
  const worst = methods
    .map(({ label, row, arms }) => {
      return { label, items: row.items, tooLong: sum(arms.map(({ tally }) => tally.outcomes["too-long"] ?? 0)) };
    })
    .filter(({ tooLong, items }) => tooLong > 0 && tooLong / items >= MANY_TOO_LONG)
    .sort((a, b) => b.tooLong / b.items - a.tooLong / a.items)[0];
  return worst ? `${partOf(worst.tooLong, worst.items, "answer")} of ${worst.label}` : null;
}

/** Names the axes that distinguish a group from the model's other groups. */
function describeGroup(group: Group, groups: readonly Group[]): string {
  const describe = (methods: Group): string[] => {
    const arms = methods.map(({ arm }) => arm);
    return AXIS_NAMES.map((axis) => describeGroupAxis(arms, axis));
  };
  const others = groups.map(describe);
  const parts = describe(group).filter((part, axis) => others.some((other) => other[axis] !== part));
  return parts.length > 0 ? `${parts.join(", ")}: ` : "";
}

function partOf(part: number, whole: number, noun: string): string {
  return `${part.toLocaleString("en-US")} of ${counted(whole, noun)}`;
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}
