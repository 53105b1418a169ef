import { OUTCOMES } from "../../core/item.ts";
import { at, groupBy, sum } from "../../core/lists.ts";
import { counted } from "../../core/format-text.ts";
import type { ModelReport } from "../../engines/webllm/report.ts";
import type { Row } from "../../stats/summary.ts";
import type { Tally } from "../../stats/tally.ts";
import type { Arm } from "../../experiment/arms.ts";
import type { Environment } from "../run-record.ts";
import { resultWarnings } from "./accuracy.ts";
import type { WrittenExamples } from "../../runner/write-examples.ts";

const UNANSWERED = OUTCOMES.filter((outcome) => outcome !== "answered");

/** What a reader must know before trusting or timing the figures. */
export function warningsOf(
  environment: Environment,
  arms: readonly Arm[],
  tallies: readonly Tally[],
  rows: readonly Row[],
): string[] {
  const byModel = groupBy(tallies.entries(), ([index]) => at(arms, index).model);
  return [
    ...environment.models.flatMap(aboutLoading),
    ...[...byModel].flatMap(([model, entries]) =>
      aboutItems(
        entries.map(([, tally]) => tally),
        environment.models.find(({ name }) => name === model),
      ).map((warning) => `${model}: ${warning}`),
    ),
    ...resultWarnings(arms, tallies, rows),
    ...(environment.gpu?.software
      ? ["This browser has only a software GPU: results hold, but real models are very slow."]
      : []),
  ];
}

export function aboutWriting({ model, dataset, tried, wanted, kept }: WrittenExamples): string {
  const short = kept < wanted ? `, so its prompts have ${kept} and not ${wanted}` : "";
  return (
    `${dataset} has too few worked solutions, so ${model} wrote its own: ` +
    `${counted(kept, "example")} from ${counted(tried, "question")} tried${short}.`
  );
}

function aboutLoading({ name, mergeBarrier, selfCheck, strategy, slidingWindow, template }: ModelReport): string[] {
  const warnings = [];
  if (!selfCheck.passed) {
    const deviation = Math.max(selfCheck.pieces, selfCheck.rewind ?? 0).toPrecision(2);
    warnings.push(
      `${name}: on this GPU a prompt computed in pieces differs from the same prompt computed whole (by ${deviation}, ` +
        `where ${selfCheck.tolerance} is allowed). Every prompt is computed whole instead, which is much slower.`,
    );
  } else if (strategy === "largest-chunks") {
    warnings.push(
      `${name}: its library may have a race that Winnow could not mend (${mergeBarrier}). The self-check saw no harm, ` +
        "but a race can come and go, so every prompt is computed whole, which is much slower.",
    );
  }
  if (slidingWindow !== undefined) {
    warnings.push(
      `${name}: some of its layers see only the last ${counted(slidingWindow, "token")}, and prompts that share a pass ` +
        `would be wrong past that, so they go one at a time. With a context of ${slidingWindow} they can share passes.`,
    );
  }
  if (selfCheck.batch !== undefined && strategy !== "batched") {
    warnings.push(`${name}: it failed the self-check with several prompts in one pass, so they go one at a time.`);
  }
  if (template === "conv_template") {
    warnings.push(`${name}: it has no usable chat template of its own, so chat prompts use MLC's approximation.`);
  }
  return warnings;
}

function aboutItems(tallies: readonly Tally[], report?: ModelReport): string[] {
  const total = (count: (tally: Tally) => number | undefined): number => sum(tallies.map((tally) => count(tally) ?? 0));
  const ofAll = (count: number): string =>
    `${count} of ${counted(
      total(({ items }) => items),
      "answer",
    )}`;
  const warnings = [];

  for (const outcome of UNANSWERED) {
    const count = total(({ outcomes }) => outcomes[outcome]);
    const example = tallies.find(({ errors }) => errors[outcome])?.errors[outcome] ?? "";
    const fate = outcome === "unparsed" ? "" : " in the accuracy, but left out of comparisons";
    if (count > 0) warnings.push(`${ofAll(count)} missing (${outcome}), and counted as wrong${fate}. ${example}`);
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
      `${ofAll(nearTies)} hung on less than the noise in its logits (${Number(report?.selfCheck.noise?.toPrecision(2))}), ` +
        'and are flagged "near-tie": another run may decide them differently. A 32-bit (f32) model has far less noise.',
    );
  }
  const ties = total(({ flags }) => flags.tie);
  if (ties > 0) warnings.push(`${ofAll(ties)} involved an exact tie, settled by a seeded draw.`);
  return warnings;
}
