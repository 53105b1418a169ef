import { extname } from "node:path";
import { Option } from "commander";
import { InputError } from "../../core/errors.ts";
import { dataOptions } from "./data-flags.ts";
import { endpointOptions } from "./endpoint-flags.ts";
import { type ExperimentFlags, experimentOptions } from "./experiment-flags.ts";
import { type LlamaServerFlag, llamaServerOption } from "./llama-server-flag.ts";
import { toValue } from "./method-setting-flags.ts";

/** Of the experiment's flags, these can go with `--like`, beside those for data and servers. */
const WITH_LIKE = ["model", "dataset", "context", "limit"];
/** These say how to measure methods, and mean nothing for new rows. */
const FOR_MEASURING =
  "repeats options questionsPerDraw skipReferring timed until margin minutes baseline modelLabels".split(" ");
/** The help offers `--method` in place of `--methods`, whose default is that of `run`. */
const HIDDEN = [...FOR_MEASURING, "methods"];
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
    new Option("--out <file.csv>", "the file to write").makeOptionMandatory(),
    new Option("--like <run.json>", "use this run's model, prompt, examples and fitted settings"),
    new Option(
      "--method <name>",
      "the way of asking (default: the run's most accurate, or standard without --like)",
    ).conflicts("methods"),
    new Option("--min-confidence <p>", "leave the answer blank below this confidence, from 0 to 1").argParser(toValue),
    new Option("--decimal-comma", "semicolons between cells, and a comma in the confidence"),
    new Option("--no-reuse", "compute every prompt whole, so that no row's arithmetic depends on another's"),
    new Option("--yes", "agree without being asked: to a run file's code or server, or a key over plain http"),
    llamaServerOption(),
    new Option("--profile <folder>", "the folder in which the command stores models and answers"),
    ...experimentOptions().map((option) => option.hideHelp(HIDDEN.includes(option.attributeName()))),
  ];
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
