import { once } from "node:events";
import { Command } from "commander";
import { groupsOf } from "../../core/lists.ts";
import { formatCheckUp } from "../../datasets/check-up.ts";
import { datasetName, parseSource } from "../../datasets/sources/parse-source.ts";
import { createCommandNetwork } from "../download.ts";
import { type DataFlags, dataOptions, withDataFlags } from "../flags/data-flags.ts";
import { openDataset } from "../inputs/read-datasets.ts";
import { createProgressPrinter } from "../output/progress-printer.ts";

const LINES_PER_WRITE = 1000;

export function dataCommand(page: string): Command {
  const command = new Command("data")
    .description("print the questions as Winnow reads them, one JSON object a line, and any problems on standard error")
    .argument("<source>", 'a set from "winnow datasets", a file, a folder, an address or hf:owner/name')
    .option("--with-rationales", "print each question's worked solution too")
    .option("--with-columns", "print the file's other columns too")
    .action((source: string, flags: DataFlags) => printQuestions(page, source, flags));
  for (const option of dataOptions()) command.addOption(option);
  return command;
}

async function printQuestions(page: string, source: string, flags: DataFlags): Promise<void> {
  const reference = withDataFlags({ ...parseSource(source), pin: null }, flags);
  const printer = createProgressPrinter();
  const network = createCommandNetwork(page, printer.print);
  const { summary, questions } = await openDataset(reference, "questions", { folder: ".", network }).finally(
    printer.end,
  );
  console.error(formatCheckUp(datasetName(reference), summary).join("\n"));

  for (const batch of groupsOf(questions, LINES_PER_WRITE)) {
    const shown = batch.map((question) => ({
      ...question,
      classes: undefined,
      ...(!flags.withRationales && { rationale: undefined }),
      ...(!flags.withColumns && { columns: undefined }),
    }));
    const hasRoom = process.stdout.write(shown.map((question) => `${JSON.stringify(question)}\n`).join(""));
    // Waiting fails if the reader, such as `head`, has closed the pipe.
    if (!hasRoom && !(await once(process.stdout, "drain").catch(() => null))) return;
  }
}
