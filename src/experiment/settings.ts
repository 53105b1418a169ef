// The experiment's keys that hold a plain value. The schema, the flags, the form and `evaluate` are derived from these.
import { z } from "zod";
import { DEFAULT_INSTRUCTION, LAYOUTS } from "../readings/prompts/build-prompt.ts";
import { mustBe } from "./validation.ts";

/** A larger grid is a typing mistake, and planning it would crash the page. */
const MAX_REPEATS = 1000;
const MAX_LIST_LENGTH = 1000;
/** In points. */
const DEFAULT_MARGIN = 2;

export interface Setting {
  /** Includes the default. */
  schema: z.ZodType;
  /** For "number-or-all", null means all: `all` as a flag, and an empty field in the form. */
  input: "number" | "number-or-all" | "list" | "choice" | "text" | "switch";
  /** The flag's help. A number's or a list's default is appended, if the schema has one. */
  help: string;
  /** Adds a `--no-` flag with this help. */
  negatedHelp?: string;
  label: string;
  placeholder?: string;
  choices?: readonly string[];
}

export const shotCount = z.custom<number | "options">((value) => value === "options" || isWhole(value, 0), {
  error: ({ input }) => mustBe('a whole number from 0, or "options"', input),
});
const optionCount = z.custom<number | string>(
  (value) => isWhole(value, 2) || (typeof value === "string" && /^[+-]\d+$/.test(value)),
  { error: ({ input }) => mustBe('a whole number from 2, or a change such as "+1" or "-2"', input) },
);

/** Do not reorder: stored experiments have their keys in this order. */
export const SETTINGS = {
  shots: {
    schema: listOf(shotCount).prefault([5]),
    input: "list",
    help: 'solved examples to show before each question, or "options" for as many as it has options',
    label: "Examples per prompt",
    placeholder: "5, or 0, 1, 5",
  },
  /** Null: one draw of examples for each repeat, as in the papers. */
  questionsPerDraw: {
    schema: z.int().min(1).nullable().default(20),
    input: "number-or-all",
    help: "how many questions are shown the same examples, before others are picked",
    label: "Questions per draw of examples",
    placeholder: "all",
  },
  nonNumeric: {
    schema: z.boolean().default(false),
    input: "switch",
    help: "prefer examples whose options are not numbers",
    label: "Prefer examples whose options are not numbers",
  },
  options: {
    schema: listOf(optionCount).prefault(["+0"]),
    input: "list",
    help: "how many options each question gets, such as 5,10,20, or how many to add or remove, such as -1,+0,+1",
    label: "Option counts (2, 10 or -1, +0)",
    placeholder: "+0",
  },
  repeats: {
    schema: z.int().min(1).max(MAX_REPEATS).default(1),
    input: "number",
    help: "times to run, each with other examples and random choices",
    label: "Repeats",
    placeholder: "1",
  },
  limit: {
    schema: z.int().min(1).nullable().default(null),
    input: "number-or-all",
    help: "how many questions to ask",
    label: "Questions to ask",
    placeholder: "all",
  },
  seed: {
    schema: z.int().default(1),
    input: "number",
    help: "fixes every random choice, so that the run can be repeated",
    label: "Seed",
    placeholder: "1",
  },
  layout: {
    schema: z.enum(LAYOUTS).default("prefill"),
    input: "choice",
    help: "prefill (default): a chat whose reply is begun for the model; chat: an ordinary chat; plain: text with no chat template",
    label: "Prompt layout",
    choices: LAYOUTS,
  },
  context: {
    schema: z.int().min(128).default(4096),
    input: "number",
    help: "the longest prompt allowed, in tokens",
    label: "Context (tokens)",
    placeholder: "4096",
  },
  instruction: {
    schema: z.string().min(1).default(DEFAULT_INSTRUCTION),
    input: "text",
    help: "replaces the instruction at the top of the prompt; {subject} becomes the question's subject",
    label: "Instruction",
    placeholder: DEFAULT_INSTRUCTION,
  },
  timed: {
    schema: z.boolean().default(false),
    input: "switch",
    help: "time each method by itself, reusing no stored answers",
    negatedHelp: "turn --timed off, if the file or preset has it",
    label: "Time each method alone, with no cached answers",
  },
  // The rest are absent unless they are given, so that the experiments of earlier releases read as they were stored.
  until: {
    schema: z.enum(["decided", "end"]).optional(),
    input: "choice",
    help: "decided: stop asking a method once it is better, worse or the same; end (default): ask every question",
    label: "Stop as soon as the verdict is safe",
  },
  margin: {
    schema: z.number().positive().max(50).optional(),
    input: "number",
    help: `two accuracies count as the same within this many percentage points (default: ${DEFAULT_MARGIN})`,
    label: "The same within (points)",
    placeholder: String(DEFAULT_MARGIN),
  },
  minutes: {
    schema: z.number().positive().optional(),
    input: "number",
    help: "stop after this long, with the best verdict that the time allows",
    label: "Time limit (minutes)",
    placeholder: "none",
  },
  baseline: {
    schema: z.enum(["first", "same-reading"]).optional(),
    input: "choice",
    help: "first (default): compare each method with the first one; same-reading: with the first one that has its reading",
    label: "Baseline",
  },
} satisfies Record<string, Setting>;

export type SettingKey = keyof typeof SETTINGS;
export const SETTING_KEYS = Object.keys(SETTINGS) as SettingKey[];
export const SETTING_SCHEMAS = Object.fromEntries(SETTING_KEYS.map((key) => [key, SETTINGS[key].schema])) as {
  [Key in SettingKey]: (typeof SETTINGS)[Key]["schema"];
};

/** The experiment's margin, as a share: 0.02 for 2 points. */
export function marginOf({ margin = DEFAULT_MARGIN }: { margin?: number }): number {
  return margin / 100;
}

/** Whether the run may end before its last question, and so needs intervals that are valid whenever it ends. */
export function stopsEarly({ until, minutes }: { until?: string; minutes?: number }): boolean {
  return until === "decided" || minutes !== undefined;
}

export function boundedList<Element extends z.ZodType>(element: Element): z.ZodArray<Element> {
  return z.array(element).min(1).max(MAX_LIST_LENGTH);
}

/** Accepts a single value as a list of one. */
function listOf<Element extends z.ZodType>(element: Element): z.ZodType<z.output<Element>[]> {
  return z.preprocess((value) => [value].flat(), boundedList(element));
}

function isWhole(value: unknown, least: number): boolean {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= least;
}
