import { MAX_METHOD_ERRORS } from "../../core/errors.ts";
import { counted } from "../../core/format-text.ts";
import { OUTCOMES } from "../../core/item-schema.ts";
import type { Flag } from "../../core/item.ts";
import { groupBy, sum } from "../../core/lists.ts";
import { deviceWarnings, engineWarnings } from "../../engines/report-warnings.ts";
import { findModelCheck } from "../../engines/report.ts";
import type { Arm } from "../../experiment/arms.ts";
import type { WrittenExamples } from "../../runner/generate-worked-examples.ts";
import type { Summary, TalliedArm } from "../../stats/summary.ts";
import type { Tally } from "../../stats/tally.ts";
import { methodResults } from "../method-result.ts";
import type { Environment } from "../run-record.ts";
import { accuracyWarnings } from "./accuracy.ts";

const UNANSWERED = OUTCOMES.filter((outcome) => outcome !== "answered");

/** What a reader must know before trusting or timing the figures. */
export function runWarnings(environment: Environment, arms: readonly (TalliedArm & Arm)[], summary: Summary): string[] {
  return [
    ...methodErrorWarnings(arms),
    ...engineWarnings(environment),
    ...[...groupBy(arms, ({ model }) => model)].flatMap(([model, own]) =>
      itemWarnings(own, findModelCheck(environment, model)?.noise).map((warning) => `${model}: ${warning}`),
    ),
    ...accuracyWarnings(methodResults({ ...summary, arms })),
    ...deviceWarnings(environment),
  ];
}

export function writtenExamplesWarning({ model, dataset, tried, wanted, kept }: WrittenExamples): string {
  const short = kept < wanted ? `, so its prompts have ${kept} and not ${wanted}` : "";
  return (
    `${dataset} has too few worked solutions, so ${model} wrote its own: ` +
    `${counted(kept, "example")} from ${counted(tried, "question")} tried${short}.`
  );
}

function methodErrorWarnings(arms: readonly (TalliedArm & Arm)[]): string[] {
  return [...groupBy(arms, ({ label }) => label)].flatMap(([label, own]) => {
    const error = own.find(({ tally }) => tally.methodError)?.tally.methodError;
    if (error === undefined) return [];
    const failed = sum(own.map(({ tally }) => tally.flags["method-error"] ?? 0));
    const asked = counted(sum(own.map(({ tally }) => tally.items)), "question");
    const stop = failed > MAX_METHOD_ERRORS ? ` A method is stopped once it has failed on ${MAX_METHOD_ERRORS}.` : "";
    return `${label} failed on ${failed} of ${asked}, which count as wrong, but are left out of comparisons.${stop} ${error}`;
  });
}

function itemWarnings(arms: readonly TalliedArm[], noise?: number): string[] {
  const tallies = arms.map(({ tally }) => tally);
  const total = (count: (tally: Tally) => number | undefined): number => sum(tallies.map((tally) => count(tally) ?? 0));
  const flagged = (flag: Flag): number => total(({ flags }) => flags[flag]);
  const answers = total(({ items }) => items);
  const warnings: string[] = [];
  const warn = (count: number, text: string): void => {
    if (count > 0) warnings.push(`${count} of ${counted(answers, "answer")} ${text}`);
  };

  for (const outcome of UNANSWERED) {
    const count = total(({ outcomes }) => outcomes[outcome]) - (outcome === "failed" ? flagged("method-error") : 0);
    const example = tallies.find(({ errors }) => errors[outcome])?.errors[outcome] ?? "";
    const effect = outcome === "unparsed" ? "" : " in the accuracy, but left out of comparisons";
    warn(count, `missing (${outcome}), and counted as wrong${effect}. ${example}`);
  }
  const drawn = flagged("unranked");
  const byFlag: Partial<Record<Flag, string>> = {
    unreliable:
      'may be corrupt, and flagged "unreliable": their prompts do not fit one GPU pass. ' +
      "Comparisons leave them out. Use fewer examples, or another browser or GPU.",
    "max-tokens": 'involved a reply that was cut short, and are flagged "max-tokens". Raise maxTokens.',
    "missing-label":
      'involved a label that the server did not list, and are flagged "missing-label": its ' +
      "probability is unknown, and counted as 0." +
      (drawn > 0 ? ` In ${drawn}, flagged "unranked", the option to exclude was drawn from several such.` : ""),
    "near-tie":
      `involved options so close that rounding errors (${Number(noise?.toPrecision(2))} in a logit) could swap them, ` +
      'and are flagged "near-tie": another run may decide them differently. A 32-bit (f32) model rounds far less.',
    tie: "involved an exact tie, settled by a seeded draw.",
  };
  for (const [flag, text] of Object.entries(byFlag)) warn(flagged(flag as Flag), text);
  return warnings;
}
