import { Command } from "commander";
import { counted } from "../../core/format-text.ts";
import { verifyRun } from "../../results/verify/verify-run.ts";
import { readRunJson } from "../inputs/read-run-source.ts";

export function verifyCommand(): Command {
  return new Command("verify")
    .description(
      "check that a run file's answers and figures follow from the model output that it recorded; needs no model",
    )
    .argument("<run.json>", "a run file")
    .action(async (path: string) => {
      const { items, problems, readOtherwise, notReplayed } = await verifyRun(await readRunJson(path));
      if (readOtherwise.length > 0)
        console.log("Today's rules read these replies otherwise. The run keeps its own readings.");
      for (const reply of readOtherwise) console.log(`  ${reply}`);
      for (const problem of problems) console.log(problem);
      if (problems.length > 0) throw new Error(`${path} does not add up: ${counted(problems.length, "problem")}.`);
      if (notReplayed.length > 0) {
        console.log("The figures follow from the recorded answers.");
        throw new Error(
          `${path} is only partly verified. Not replayed, since this Winnow lacks a method of the run: ${notReplayed.join(", ")}.`,
        );
      }
      console.log(
        `${counted(items, "answer")} and the figures drawn from them follow from the recorded probabilities.`,
      );
    });
}
