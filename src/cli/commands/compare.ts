import { Command } from "commander";
import { marginOf, SETTINGS } from "../../experiment/settings.ts";
import { validate } from "../../experiment/validation.ts";
import { compareRuns } from "../../results/compare/compare-runs.ts";
import { toValue } from "../flags/method-setting-flags.ts";
import { type VerdictFlags, verdictOptions } from "../flags/verdict-flags.ts";
import { readVerifiedRunFile } from "../inputs/read-run-source.ts";
import { formatComparison } from "../output/format-results.ts";
import { printTables, printVerdicts } from "../output/print-verdicts.ts";

export function compareCommand(): Command {
  const command = new Command("compare")
    .description("compare two runs on their common questions, and list what differed in their settings")
    .argument("<a.json>", "the run file to compare against")
    .argument("<b.json>", "the run file to judge")
    .option(
      "--margin <n>",
      "two accuracies count as the same within this many percentage points (default: that of b.json)",
      toValue,
    )
    .action(compare);
  for (const option of verdictOptions()) command.addOption(option);
  return command;
}

async function compare(pathA: string, pathB: string, flags: VerdictFlags & { margin?: unknown }): Promise<void> {
  const typed = validate(SETTINGS.margin.schema, flags.margin, "--margin");
  const [a, b] = [await readVerifiedRunFile(pathA), await readVerifiedRunFile(pathB)];
  const margin = typed ?? b.experiment.margin;
  const comparison = compareRuns(a, b, { margin });
  printTables(`A: ${pathA}\nB: ${pathB}\n\n${formatComparison(comparison)}`, flags);
  printVerdicts({ margin: marginOf({ margin }), verdicts: comparison.verdicts }, flags);
}
