// The sentences that follow a group's verdicts.
import { counted } from "../../core/format-text.ts";
import { sum } from "../../core/lists.ts";
import { methodInfo } from "../../methods/registry.ts";
import { readFitted, type MethodResult } from "../method-result.ts";
import type { ArmResult } from "../run-record.ts";
import { commonestClassScore, describeConfusions } from "./class-tables.ts";
import { amount, percent } from "./format-numbers.ts";

export function createNotes(methods: readonly MethodResult[]): string[] {
  return [
    ...describeChance(methods),
    ...methods.flatMap((method) => [
      ...describeConfusions(method),
      ...describeFitting(method),
      ...describeSecondMark(method),
      ...describeTiedVotes(method),
    ]),
  ];
}

export function describeChance([baseline]: readonly MethodResult[]): string[] {
  if (!baseline || baseline.row.details.chance === null) return [];
  const { details } = baseline.row;
  const guessing = `Guessing scores ${percent(details.chance)}`;
  if (details.macroF1 === undefined)
    return [`${guessing}, and always picking the longest option ${percent(details.longest)}.`];
  // A link has no figures by class.
  const commonest = commonestClassScore(details);
  return [
    commonest === null ? `${guessing}.` : `${guessing}, and always picking the commonest class ${percent(commonest)}.`,
  ];
}

function describeFitting({ label, method, arms }: MethodResult): string[] {
  const fits = arms.flatMap((arm) => readFitted(arm) ?? []);
  const [first] = fits;
  if (!first) return [];
  const thresholds = fits.flatMap(({ threshold }) => threshold ?? []);
  const what =
    thresholds.length > 0
      ? `${thresholds.length > 1 ? "thresholds" : "a threshold"} of ${thresholds.join(", ")}`
      : first.priors
        ? "the model's liking for each position"
        : "itself";
  const calls = counted(sum(fits.map(({ cost }) => cost.calls)), "call");
  const tokens = counted(sum(fits.map(({ cost }) => cost.promptTokens)), "prompt token");
  const questions = `${counted(first.questions, "question")}${fits.length > 1 ? " a repeat" : ""}`;
  const cost = methodInfo(method).fitsOnScored
    ? "which its cost per question includes"
    : `for ${calls} and ${tokens} beyond its cost per question`;
  return [
    `${label} fitted ${what} on ${questions}, ${cost}.`,
    ...(arms.some(neverExcludes) ? [`At a threshold of 0, ${label} excludes nothing and equals Standard.`] : []),
  ];
}

function neverExcludes(arm: ArmResult): boolean {
  return readFitted(arm)?.threshold === 0 && arm.settings.alwaysExcludeOnce !== true;
}

function describeSecondMark({ label, method, row }: MethodResult): string[] {
  const { secondMark } = row.details;
  const title = secondMark === null ? undefined : methodInfo(method).secondMarkTitle;
  if (title === undefined) return [];
  return [`${label}, ${title.charAt(0).toLowerCase()}${title.slice(1)}: ${percent(secondMark)}.`];
}

function describeTiedVotes({ label, method, arms, row }: MethodResult): string[] {
  const tied = sum(arms.map(({ flags }) => flags["tied-vote"] ?? 0));
  const answers = row.items - row.unanswered;
  if (answers <= 0 || (tied === 0 && method !== "debias")) return [];
  if (tied === 0) return [`${label} never had a tied vote.`];
  return [
    `${label} had a tied vote in ${amount(tied)} of ${counted(answers, "answer")} (${percent(tied / answers)}), ` +
      "settled by summed probability.",
  ];
}
