// The flags that say which part of a dataset to read, and how.
import { type Command, Option } from "commander";
import type { Class } from "../../core/question.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import { ANSWER_FORMS } from "../../datasets/shapes/answer-forms.ts";
import { type Mapping, mappingSchema } from "../../datasets/shapes/mapping.ts";
import { catalogueSet } from "../../datasets/sources/catalogue.ts";
import { sourceKind } from "../../datasets/sources/parse-source.ts";
import { withoutPin } from "../../experiment/reselect-source.ts";
import { validate } from "../../experiment/validation.ts";
import { readInput } from "../inputs/read-file.ts";

const NONE = "none";
const DELIMITER_NAMES: Record<string, string> = { tab: "\t", "\\t": "\t" };

const asTyped = (text: string): string => text;
const orNone = (text: string): string | null => (text === NONE ? null : text);
const list = (text: string): string[] => (text === NONE ? [] : text.split(",").map((name) => name.trim()));
const number = (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text);

const MAPPING_FLAGS: Record<keyof Mapping, [flag: string, help: string, parse: (text: string) => unknown]> = {
  question: ["--question-column <name>", "the question's column; a nested field is written a.b", asTyped],
  options: ["--option-columns <list>", "the options' columns: one for each option, or one that holds them all", list],
  answer: ["--answer-column <name|none>", "the right answer's column", list],
  answerAs: ["--answer-as <form>", `how that column gives the answer: ${ANSWER_FORMS.join(", ")}`, asTyped],
  passage: ["--passage-column <list|none>", "columns of text to show before the question", list],
  id: ["--id-column <name|none>", "the column of the question's id", orNone],
  subject: ["--subject-column <name|none>", "the column of its subject", orNone],
  rationale: ["--rationale-column <name|none>", "the column of its worked solution", orNone],
  sheet: ["--sheet <name>", "a worksheet, a list in a JSON object, or a file in an archive", asTyped],
  header: ["--header-row <n|none>", "the row that names the columns", (text) => (text === NONE ? 0 : number(text))],
  encoding: ["--encoding <name>", "the text's encoding, such as windows-1252 or gbk", asTyped],
  delimiter: [
    "--delimiter <character|tab>",
    "what separates the cells of a text file",
    (text) => DELIMITER_NAMES[text] ?? text,
  ],
  chunks: ["--chunks <n>", "for a file of SWE-bench instances: options in each question", number],
};

export interface DataFlags extends Record<string, unknown> {
  config?: string;
  split?: string;
  /** `readClassesFlag` sets these two from the path that was typed. */
  classes?: Class[];
  classesFile?: string;
}

export function dataOptions(): Option[] {
  return [
    new Option("--config <name>", "the subset of a Hugging Face dataset; for mmlu, the subject"),
    new Option(
      "--split <name>",
      'the part of the set to score (default: the one that "winnow datasets" names; for other sets test if it has answers, or else validation)',
    ),
    new Option("--classes <file>", "the classes of texts to classify: a name a line, or with numbers or descriptions"),
    ...Object.values(MAPPING_FLAGS).map(([flag, help]) => new Option(flag, help)),
  ].map((option) => option.helpGroup("Reading data (what is not given is worked out from the file):"));
}

/** Replaces the path that a command's --classes has with the classes in that file. */
export async function readClassesFlag(command: Command): Promise<void> {
  const path: unknown = command.getOptionValue("classes");
  if (typeof path !== "string") return;
  const { readClassFile } = await import("../../datasets/classes/read-class-file.ts");
  command.setOptionValue("classes", await readClassFile({ name: path, bytes: await readInput(path) }));
  command.setOptionValue("classesFile", path);
}

/** Applies the flags to a reference, and removes its pin if they change what is read. */
export function withDataFlags<Reference extends DatasetReference>(reference: Reference, flags: DataFlags): Reference {
  const entries = Object.entries(MAPPING_FLAGS).flatMap(([key, [flag, , parse]]) => {
    const text = flags[new Option(flag).attributeName()];
    return typeof text === "string" ? [[key, parse(text)] as const] : [];
  });
  const mapping = validate(mappingSchema, Object.fromEntries(entries), "mapping");
  const { config = reference.config, split = reference.split } = flags;
  // Mapping flags skip catalogue datasets, so that a run can mix those with the user's own.
  const hasMapping = entries.length > 0 && sourceKind(reference.source) !== "catalogue";
  const set = catalogueSet(reference.source);
  const classes = set && set.mapping?.answerAs !== "class" ? undefined : flags.classes;
  const changed = {
    ...reference,
    ...(config !== undefined && { config }),
    ...(split !== undefined && { split }),
    ...(hasMapping && { mapping: { ...reference.mapping, ...mapping } }),
    ...(classes && { classes }),
  };
  return JSON.stringify(changed) === JSON.stringify(reference) ? reference : withoutPin(changed);
}
