import { Command } from "commander";
import { compareRuns } from "../../results/compare/compare-runs.ts";
import { readVerifiedRunFile } from "../inputs/read-run-source.ts";
import { formatComparison } from "../output/format-results.ts";

export function compareCommand(): Command {
  return new Command("compare")
    .description("compare two runs on their common questions, and list what differed in their settings")
    .argument("<a.json>", "the run file to compare against")
    .argument("<b.json>", "the run file to judge")
    .action(async (a: string, b: string) => {
      const comparison = compareRuns(await readVerifiedRunFile(a), await readVerifiedRunFile(b));
      console.log(`A: ${a}\nB: ${b}\n\n${formatComparison(comparison)}`);
    });
}
