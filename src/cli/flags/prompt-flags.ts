// The flags that choose an experiment's prompts. Several values of a flag make a prompt each, and the flags multiply.
import { existsSync } from "node:fs";
import { Option } from "commander";
import { InputError, messageOf } from "../../core/errors.ts";
import { nearest } from "../../core/format-text.ts";
import { DEFAULT_PROMPT } from "../../core/grid-axes.ts";
import { at, groupBy } from "../../core/lists.ts";
import { labelStyle, PROMPT_SETS, promptsSchema } from "../../experiment/prompts.ts";
import type { Experiment } from "../../experiment/schema.ts";
import { SETTINGS } from "../../experiment/settings.ts";
import { checkNesting, validate } from "../../experiment/validation.ts";
import { isObject, parseJson, readJsonText } from "../../io/large-json.ts";
import { openInput } from "../inputs/read-file.ts";

export const PROMPTS_HEADING = "Prompts (several values are compared):";
const SET_NAMES = Object.keys(PROMPT_SETS);

export interface PromptFlags {
  /** Names of ready sets, and paths until `readPromptFiles` replaces them with their prompts. */
  prompts?: unknown[];
  labels?: string[];
  instruction?: string[];
  layout?: string[];
  firstExamples?: boolean;
}

export function promptOptions(): Option[] {
  const append = (text: string, before: string[] = []): string[] => [...before, text];
  const list = (text: string, before: string[] = []): string[] => [
    ...before,
    ...text.split(",").map((part) => part.trim()),
  ];
  return [
    new Option(
      "--prompts <set|file>",
      `wordings to compare: a ready set (${SET_NAMES.join(", ")}) or a JSON file of prompts; may be repeated`,
    ).argParser((text, before: string[] | undefined) => (existsSync(text) ? append : list)(text, before)),
    new Option(
      "--labels <list>",
      'how options are labelled: A, a, 1, I or i, or a form such as "(A)"; more than 52 options are numbered (default: A)',
    ).argParser(list),
    new Option("--instruction <text>", `${SETTINGS.instruction.help}; may be repeated`).argParser(append),
    new Option("--layout <list>", SETTINGS.layout.help).argParser(list),
    new Option("--first-examples", "show the first examples in their file as they stand, instead of random ones"),
  ].map((option) => option.helpGroup(PROMPTS_HEADING));
}

/** Returns the flags with each file's prompts in place of its path, and those paths. */
export async function readPromptFiles<Flags extends PromptFlags>(
  flags: Flags,
): Promise<{ flags: Flags; paths: string[] }> {
  if (!flags.prompts) return { flags, paths: [] };
  const isPath = (entry: unknown): entry is string => typeof entry === "string" && !SET_NAMES.includes(entry);
  const prompts = await Promise.all(
    flags.prompts.map(async (entry) => (isPath(entry) ? readPromptFile(entry) : [entry])),
  );
  return { flags: { ...flags, prompts: prompts.flat() }, paths: flags.prompts.filter(isPath) };
}

/** The file holds one prompt, a list, or an experiment or a run that has `prompts`. */
async function readPromptFile(path: string): Promise<unknown[]> {
  if (!existsSync(path) && !/[./\\]/.test(path))
    throw new InputError(
      `--prompts ${path} is neither a ready set nor a file. Did you mean "${nearest(path, SET_NAMES)}"?`,
    );
  const file = await openInput(path);
  try {
    let value = await parseJson(await readJsonText(file));
    checkNesting(value);
    if (isObject(value) && "experiment" in value) value = value.experiment;
    if (isObject(value) && "prompts" in value) value = value.prompts;
    validate(promptsSchema, value, "prompts");
    // As written, since those with no name are numbered among all the flags' prompts.
    return [value].flat();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path} is not a file of prompts: ${messageOf(error)}`) : error;
  }
}

/** The keys of the experiment that these flags change. One instruction or layout is the experiment's, for all prompts. */
export function applyPromptFlags(flags: PromptFlags, written: Experiment): object {
  const { instruction: instructions = [], layout: layouts = [], labels = [] } = flags;
  const shared = {
    ...(instructions.length === 1 && { instruction: instructions[0] }),
    ...(layouts.length === 1 && { layout: layouts[0] }),
  };
  const given = flags.prompts ? validate(promptsSchema, flags.prompts, "prompts") : written.prompts;
  const varied = [
    labels.map((style) => ({ name: style, labels: validate(labelStyle, style, "labels") })),
    instructions.length > 1
      ? instructions.map((instruction, index) => ({ name: `instruction ${index + 1}`, instruction }))
      : [],
    layouts.length > 1
      ? layouts.map((layout) => ({ name: layout, layout: validate(SETTINGS.layout.schema, layout, "layout") }))
      : [],
  ].filter(({ length }) => length > 0);
  if (!given && varied.length === 0 && !flags.firstExamples) return shared;

  const overrides = {
    ...(labels.length > 0 && { labels: undefined }),
    ...(instructions.length > 0 && { instruction: undefined }),
    ...(layouts.length > 0 && { layout: undefined }),
    ...(flags.firstExamples && { examples: "first" }),
  };
  const overridden = (given ?? [{ name: DEFAULT_PROMPT }]).map((prompt) => ({ ...prompt, ...overrides }));
  if (varied.length === 0) return { ...shared, prompts: overridden };

  // Prompts that differed only in what a flag now varies are one.
  const distinct = [...groupBy(overridden, (prompt) => JSON.stringify({ ...prompt, name: "" })).values()];
  const bases = distinct.map((same) => ({ ...at(same, 0), ...(distinct.length === 1 && { name: "" }) }));
  const crossed = varied.reduce<{ name: string }[]>(
    (prompts, values) =>
      prompts.flatMap((prompt) =>
        values.map((value) => ({ ...prompt, ...value, name: [prompt.name, value.name].filter(Boolean).join(", ") })),
      ),
    bases,
  );
  return { ...shared, prompts: crossed };
}
