import { counted } from "../../core/format-text.ts";
import { at, groupBy, sum } from "../../core/lists.ts";
import { OUTCOMES } from "../../core/outcomes.ts";
import { deviceWarnings, engineWarnings } from "../../engines/report-warnings.ts";
import { findModelCheck } from "../../engines/report.ts";
import type { Arm } from "../../experiment/arms.ts";
import type { WrittenExamples } from "../../runner/write-examples.ts";
import type { Row } from "../../stats/summary.ts";
import type { Tally } from "../../stats/tally.ts";
import type { Environment } from "../run-record.ts";
import { accuracyWarnings } from "./accuracy.ts";

const UNANSWERED = OUTCOMES.filter((outcome) => outcome !== "answered");

/** What a reader must know before trusting or timing the figures. */
export function runWarnings(
  environment: Environment,
  arms: readonly Arm[],
  tallies: readonly Tally[],
  rows: readonly Row[],
): string[] {
  const byModel = groupBy(arms.keys(), (index) => at(arms, index).model);
  return [
    ...engineWarnings(environment),
    ...[...byModel].flatMap(([model, indices]) => {
      const own = indices.map((index) => at(tallies, index));
      return itemWarnings(own, findModelCheck(environment, model)?.noise).map((warning) => `${model}: ${warning}`);
    }),
    ...accuracyWarnings(arms, tallies, rows),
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

function itemWarnings(tallies: readonly Tally[], noise?: number): string[] {
  const total = (count: (tally: Tally) => number | undefined): number => sum(tallies.map((tally) => count(tally) ?? 0));
  const answers = total(({ items }) => items);
  const ofAll = (count: number): string => `${count} of ${counted(answers, "answer")}`;
  const warnings = [];

  for (const outcome of UNANSWERED) {
    const count = total(({ outcomes }) => outcomes[outcome]);
    const example = tallies.find(({ errors }) => errors[outcome])?.errors[outcome] ?? "";
    const effect = outcome === "unparsed" ? "" : " in the accuracy, but left out of comparisons";
    if (count > 0) warnings.push(`${ofAll(count)} missing (${outcome}), and counted as wrong${effect}. ${example}`);
  }
  const unreliable = total(({ flags }) => flags.unreliable);
  if (unreliable > 0) {
    warnings.push(
      `${ofAll(unreliable)} may be corrupt, and flagged "unreliable": their prompts do not fit one GPU pass. ` +
        "Comparisons leave them out. Use fewer examples, or another browser or GPU.",
    );
  }
  const cutShort = total(({ flags }) => flags["max-tokens"]);
  if (cutShort > 0) {
    warnings.push(
      `${ofAll(cutShort)} involved a reply that was cut short, and are flagged "max-tokens". Raise maxTokens.`,
    );
  }
  const lacking = total(({ flags }) => flags["missing-label"]);
  if (lacking > 0) {
    const drawn = total(({ flags }) => flags.unranked);
    warnings.push(
      `${ofAll(lacking)} involved a label that the server did not list, and are flagged "missing-label": its ` +
        "probability is unknown, and counted as 0." +
        (drawn > 0 ? ` In ${drawn}, flagged "unranked", the option to exclude was drawn from several such.` : ""),
    );
  }
  const nearTies = total(({ flags }) => flags["near-tie"]);
  if (nearTies > 0) {
    warnings.push(
      `${ofAll(nearTies)} hung on less than the noise in its logits (${Number(noise?.toPrecision(2))}), ` +
        'and are flagged "near-tie": another run may decide them differently. A 32-bit (f32) model has far less noise.',
    );
  }
  const ties = total(({ flags }) => flags.tie);
  if (ties > 0) warnings.push(`${ofAll(ties)} involved an exact tie, settled by a seeded draw.`);
  return warnings;
}
