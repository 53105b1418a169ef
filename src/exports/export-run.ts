import { InputError } from "../core/errors.ts";
import { nearest } from "../core/format-text.ts";
import { toJsonFile } from "../io/large-json.ts";
import { describeNotReplayed, listNotReplayed } from "../results/not-replayed.ts";
import { withoutPrivateAddresses } from "../results/private-addresses.ts";
import { packClasses } from "../results/run-file/classes.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import { loadRecordedMethods } from "../sandbox/experiment-methods.ts";
import { armsCsv, questionsCsv, suspectsCsv } from "./csv-tables.ts";
import { EXPORT_FORMATS, type ExportedFile, type ExportFormat, type ExportOptions, fileStem } from "./formats.ts";
import { toLatex } from "./latex.ts";
import { lmEvalFiles, type TemplateLoader } from "./lm-eval.ts";
import { toMarkdown } from "./markdown.ts";
import { createWriteUp } from "./write-up.ts";

/** Returns one file, or several for `lm-eval`. Without `templateOf`, unrecorded prompts are written as messages. */
export async function exportRun(
  given: RunFile,
  format: ExportFormat,
  { details, by, decimalComma, withAddresses, templateOf }: ExportOptions & { templateOf?: TemplateLoader } = {},
): Promise<ExportedFile[]> {
  // Whoever opens a run file replays it anew, so only the other formats say what was not replayed.
  const warnings = [...given.warnings, ...(format === "run" ? [] : describeNotReplayed(given))];
  const run = withoutPrivateAddresses({ ...given, warnings, opened: undefined }, withAddresses);
  const file = (ending: string, content: Blob): ExportedFile[] => [{ path: fileStem(run) + ending, content }];
  switch (parseFormat(format)) {
    case "run":
      return file(".json", toJsonFile(packClasses(run)));
    case "questions-csv":
      return file("-questions.csv", questionsCsv(run, decimalComma, listNotReplayed(given)));
    case "arms-csv":
      return file("-arms.csv", armsCsv(run, decimalComma, listNotReplayed(given)));
    case "suspects-csv":
      return file("-to-check.csv", suspectsCsv(run, decimalComma));
    case "markdown":
      return file(".md", new Blob([toMarkdown(createWriteUp(run, details, by))], { type: "text/markdown" }));
    case "latex":
      return file(".tex", new Blob([toLatex(createWriteUp(run, details, by))], { type: "application/x-tex" }));
    case "lm-eval":
      return lmEvalFiles(run, (await loadRecordedMethods(run.experiment, listNotReplayed(given))).lookUp, templateOf);
  }
}

export function parseFormat(name: string): ExportFormat {
  if (Object.hasOwn(EXPORT_FORMATS, name)) return name as ExportFormat;
  const names = Object.keys(EXPORT_FORMATS);
  const guess = names.find((known) => known.includes(name)) ?? nearest(name, names);
  throw new InputError(`Unknown format "${name}". Did you mean "${guess}"? The formats are ${names.join(", ")}.`);
}
