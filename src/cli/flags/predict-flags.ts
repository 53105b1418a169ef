import { extname } from "node:path";
import { Option } from "commander";
import { InputError } from "../../core/errors.ts";
import { SETTINGS } from "../../experiment/settings.ts";
import { dataOptions } from "./data-flags.ts";
import { endpointOptions } from "./endpoint-flags.ts";
import { EXPERIMENT_HEADING, type ExperimentFlags, experimentOptions } from "./experiment-flags.ts";
import { type LlamaServerFlag, llamaServerOption } from "./llama-server-flag.ts";
import { toValue } from "./method-setting-flags.ts";
import { PROMPTS_HEADING } from "./prompt-flags.ts";

/** Of the experiment's flags, these can go with `--like`, beside those for data and servers. */
const WITH_LIKE = ["model", "dataset", "context", "limit"];
/** These say how to measure methods, and mean nothing for new rows. */
const FOR_MEASURING =
  "repeats options questionsPerDraw skipReferring timed until margin minutes baseline modelLabels".split(" ");
/** The help offers `--method` in place of `--methods`, whose default is that of `run`. */
const HIDDEN = [...FOR_MEASURING, "methods"];
/** The help of the flags that mean something else in `run`. */
const OWN_HELP: Record<string, string> = {
  model:
    'a name from "winnow models", a Hugging Face id, an address, a folder or a GGUF file (default: practice); with --like, which of the run\'s models to use, or where its model has moved',
  dataset:
    "labelled questions to take the examples and classes from; with --like, which of the run's sets the rows are like",
  demos: "where the solved examples come from (default: --dataset, and no examples without it)",
  limit: "answer only this many of the first rows (default: all)",
  prompts: "the wording: a ready one (default, lm-eval-mmlu) or a JSON file with one prompt",
  instruction: SETTINGS.instruction.help,
};
const OWN_HEADINGS: Record<string, string> = {
  [EXPERIMENT_HEADING]: "Model and examples (of these, --like allows only --model, --dataset, --limit and --context):",
  [PROMPTS_HEADING]: "The prompt (one value each, and not with --like):",
};
const OTHER_FORMATS = /^\.(xlsx?|ods|jsonl?|parquet|tsv|gz|zip)$/i;

export interface PredictFlags extends ExperimentFlags, LlamaServerFlag {
  out: string;
  like?: string;
  method?: string;
  minConfidence?: unknown;
  decimalComma?: boolean;
  reuse: boolean;
  yes?: boolean;
  profile?: string;
}

export function predictOptions(): Option[] {
  return [
    new Option("--out <file.csv>", "required: the file to write").makeOptionMandatory(),
    new Option("--like <run.json>", "use this run's model, prompt, examples and fitted settings"),
    new Option(
      "--method <name>",
      "the way of asking (default: the run's most accurate, or standard without --like)",
    ).conflicts("methods"),
    new Option("--min-confidence <p>", "leave the answer blank below this confidence, from 0 to 1").argParser(toValue),
    new Option("--decimal-comma", "semicolons between cells, and a comma in the confidence"),
    new Option("--no-reuse", "compute every prompt from its start, so that no row's rounding depends on the others"),
    new Option("--yes", "agree without being asked: to a run file's code or server, or a key over plain http"),
    llamaServerOption(),
    new Option("--profile <folder>", "the folder in which the command stores models and answers"),
    ...experimentOptions().map(withOwnHelp),
  ];
}

function withOwnHelp(option: Option): Option {
  const [key, heading = ""] = [option.attributeName(), option.helpGroupHeading];
  option.description = OWN_HELP[key] ?? option.description;
  return option.helpGroup(OWN_HEADINGS[heading] ?? heading).hideHelp(HIDDEN.includes(key));
}

/** Refuses flags that cannot be followed, and returns the two numbers. */
export function checkPredictFlags(flags: PredictFlags): { minConfidence?: number; limit?: number } {
  const { minConfidence = 0, limit = "all", out, like } = flags;
  if (typeof minConfidence !== "number" || minConfidence < 0 || minConfidence > 1)
    throw new InputError("--min-confidence must be a number from 0 to 1, such as 0.8.");
  if (limit !== "all" && !(typeof limit === "number" && Number.isInteger(limit) && limit > 0))
    throw new InputError('--limit must be a whole number from 1, or "all".');
  if (OTHER_FORMATS.test(extname(out)))
    throw new InputError(`predict writes CSV, so --out cannot be ${out}. End it in .csv.`);

  const allowed = [...WITH_LIKE, ...[...dataOptions(), ...endpointOptions()].map((option) => option.attributeName())];
  for (const option of experimentOptions().filter(({ negate }) => !negate)) {
    const key = option.attributeName();
    if (flags[key] === undefined) continue;
    if (FOR_MEASURING.includes(key)) console.error(`Note: --${option.name()} has no effect on new rows.`);
    else if (like !== undefined && (key === "classes" || !allowed.includes(key))) {
      const advice =
        key === "methods" ? "Choose one with --method." : "Leave it out, or give all the settings without --like.";
      throw new InputError(
        `--like takes its settings from the run, so --${option.name()} cannot go with it. ${advice}`,
      );
    }
  }
  return { minConfidence, ...(limit !== "all" && { limit }) };
}
