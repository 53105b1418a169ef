// Each model against the first, method by method.
import { counted } from "../../core/format-text.ts";
import { acrossModels } from "../../core/grid-axes.ts";
import { at } from "../../core/lists.ts";
import type { Comparison } from "../../stats/summary.ts";
import { type MethodResult, methodResults, nameBaseline } from "../method-result.ts";
import { withModelLabels } from "../model-labels.ts";
import { DASH, percent, points, signedWithInterval, span } from "./format-numbers.ts";
import { type HeadingPart, headingParts, joinHeading } from "./heading.ts";
import type { Reported } from "./report.ts";
import { setSizeOf } from "./set-size.ts";
import type { Table } from "./table.ts";
import { describeOneSided, describeVerdicts } from "./verdicts.ts";

const STOPPED_EARLY =
  "Some stopped early, so the accuracies may be of different questions. Each difference is of those that both sides answered.";

/** The models on one dataset, with one prompt, option count and number of examples. */
export interface ModelSection {
  findings: string[];
  /** A row for each model and method. */
  table: Table;
  /** The same as a paper has it: a row for each model, a column for each method, and marks of significance. */
  grid: Table;
}

/** Empty for one model, and for a run that was stored before models were compared. */
export function modelSections(given: Reported): ModelSection[] {
  const run = withModelLabels(given);
  const { modelComparisons, modelOneSided = [], experiment } = run;
  if (!modelComparisons || experiment.models.length < 2) return [];
  const byArm = new Map(modelComparisons.map((comparison) => [comparison.arm, comparison]));
  const comparisonOf = ({ row }: MethodResult): Comparison | undefined => byArm.get(row.arm);

  return acrossModels(methodResults(run), ({ arm }) => arm).map((byModel, index) => {
    const [results, methods] = [byModel.flat(), at(byModel, 0)];
    const first = at(methods, 0).arm;
    const nameOf = ({ arm, label }: MethodResult): string =>
      methods.length > 1 ? `${arm.model} with ${label}` : arm.model;
    const parts = headingParts(results, experiment.repeats).map(([about, text]): HeadingPart => [
      about,
      about === "model" ? counted(byModel.length, "model") : text,
    ]);
    const verdicts = results.flatMap((result) => {
      const paired = comparisonOf(result);
      return paired ? { paired, subject: nameOf(result), against: first.model, setSize: setSizeOf(run, first) } : [];
    });
    const oneSided = results.flatMap((result) =>
      modelOneSided
        .filter(({ arm }) => arm === result.row.arm)
        .flatMap((counts) => describeOneSided(counts, nameOf(result), first.model)),
    );
    const isUneven = results.some(({ arms }) => arms.some(({ stop }) => stop));
    const uneven = isUneven ? [STOPPED_EARLY] : [];
    return {
      findings: [...describeVerdicts(verdicts), ...oneSided, ...uneven],
      table: {
        title: joinHeading(parts),
        columns: ["Model", "Method", "Accuracy", "95% interval", `vs ${first.model}`, "Fixed / broken"],
        rows: results.map((result) => {
          const [{ arm, label, row }, comparison] = [result, comparisonOf(result)];
          return [
            arm.model,
            label,
            percent(row.accuracy),
            row.interval ? span(row.interval, points) : "",
            comparison ? signedWithInterval(comparison) : "",
            comparison ? `${comparison.fixed} / ${comparison.broken}` : "",
          ];
        }),
      },
      grid: {
        title: `Accuracy in percent: ${joinHeading(parts)}`,
        label: `tab:winnow-models${index > 0 ? `-${index + 1}` : ""}`,
        caption: [explainMarks(methods), ...uneven].join(" "),
        columns: ["Model", ...methods.map(({ label }) => label)],
        rows: byModel.map((group) => [
          at(group, 0).arm.model,
          ...group.map((result) => {
            const marks = markIfDifferent(comparisonOf(result), "*") + markIfDifferent(result.comparison, "†");
            return result.row.accuracy === null ? DASH : points(result.row.accuracy) + marks;
          }),
        ]),
      },
    };
  });
}

function markIfDifferent(comparison: Comparison | undefined, mark: string): string {
  return comparison?.verdict === "better" || comparison?.verdict === "worse" ? mark : "";
}

function explainMarks(methods: readonly MethodResult[]): string {
  const { arm } = at(methods, 0);
  return (
    `A star marks a difference from ${arm.model} with the same method` +
    (methods.length > 1 ? `, and a dagger one from ${nameBaseline(methods)} on the same model` : "") +
    ": paired, at the 5% level, and corrected for the number of comparisons."
  );
}
