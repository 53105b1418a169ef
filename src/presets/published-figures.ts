// The papers' figures for the models that WebLLM has. Results published only as plots are omitted.
import type { GridResult } from "./grid-results.ts";

type Figures = readonly number[];
type ByName<Value> = Readonly<Partial<Record<string, Value>>>;

const EOT_SHOTS = 5;

/** Llama-3-8B-Instruct. */
const EOT_TABLE_1_OPTIONS = ["+0", "+1", "+2", "-1", "-2"];
const EOT_TABLE_1: ByName<Figures> = {
  "mmlu-pro": [37.43, 35.24, 33.02, 39.21, 40.65],
  "arc-challenge": [82.4, 81.58, 80.86, 85.75, 91.5],
  commonsenseqa: [76.79, 74.41, 73.12, 80.26, 83.22],
  "gsm8k-mc": [35.61, 33.81, 31.24, 44.67, 57.15],
  aqua: [29.92, 24.58, 23.66, 33.46, 46.45],
};

const EOT_TABLE_2_SETS = ["mmlu-pro", "arc-challenge", "commonsenseqa", "gsm8k-mc", "aqua"];
const EOT_TABLE_2: ByName<Figures> = {
  "Llama-2-7b-chat-hf standard": [18.04, 55.02, 54.77, 24.66, 18.9],
  "Llama-2-7b-chat-hf eot": [19.72, 55.45, 56.0, 25.14, 21.25],
  "Llama-2-13b-chat-hf standard": [19.76, 60.77, 63.07, 27.39, 19.29],
  "Llama-2-13b-chat-hf eot": [22.14, 62.23, 67.27, 27.55, 22.44],
  "Llama-3-8B-Instruct standard": [37.43, 82.4, 76.97, 35.61, 29.92],
  "Llama-3-8B-Instruct eot": [39.02, 83.09, 78.29, 38.2, 33.07],
  "Phi-3.5-mini-instruct standard": [40.91, 86.26, 72.94, 37.98, 25.2],
  "Phi-3.5-mini-instruct eot": [41.6, 86.43, 73.52, 41.17, 26.77],
};

/** On ARC, EoT's 82.00, 85.70 and 86.00 are computed as Standard's figure plus the paper's printed gain. */
const EOT_TABLE_3_SETS = ["arc-challenge", "mmlu-pro", "commonsenseqa", "gsm8k-mc", "aqua"];
const EOT_TABLE_3: ByName<Figures> = {
  "Llama-3-8B-Instruct zero-shot-cot standard": [80.55, 36.1, 75.12, 34.5, 27.5],
  "Llama-3-8B-Instruct zero-shot-cot eot": [82.0, 37.8, 76.4, 36.75, 30.45],
  "Llama-3-8B-Instruct complex-cot standard": [81.2, 36.85, 76.3, 35.0, 28.6],
  "Llama-3-8B-Instruct complex-cot eot": [82.8, 38.7, 77.85, 37.85, 31.75],
  "Llama-3-8B-Instruct cot standard": [83.0, 38.0, 78.1, 37.1, 30.1],
  "Llama-3-8B-Instruct cot eot": [84.2, 40.3, 79.5, 39.9, 34.2],
  "Phi-3.5-mini-instruct zero-shot-cot standard": [85.0, 39.5, 71.5, 36.5, 23.8],
  "Phi-3.5-mini-instruct zero-shot-cot eot": [85.7, 40.7, 72.4, 39.5, 25.5],
  "Phi-3.5-mini-instruct complex-cot standard": [85.5, 40.0, 72.2, 37.8, 24.8],
  "Phi-3.5-mini-instruct complex-cot eot": [86.0, 41.5, 73.1, 40.3, 26.1],
  "Phi-3.5-mini-instruct cot standard": [86.1, 40.3, 73.0, 39.0, 25.5],
  "Phi-3.5-mini-instruct cot eot": [87.0, 42.2, 74.5, 42.0, 28.0],
};

/** Llama-3-8B-Instruct, in seconds. */
const EOT_TABLE_5_METHODS = ["standard", "eot"];
const EOT_TABLE_5: ByName<Figures> = {
  "arc-challenge": [1.41, 1.51],
  commonsenseqa: [1.02, 1.19],
  "mmlu-pro": [1.96, 2.64],
  aqua: [0.95, 1.54],
  "gsm8k-mc": [1.51, 2.77],
};

/** By method and examples. Null is the paper's dash. */
const SEDE_TABLE_1_SETS = ["nq-10", "nq-20", "nq-30"];
const SEDE_TABLE_1: ByName<readonly (number | null)[]> = {
  "sede 0": [0.1, 0.08, 0.08],
  "debias 0": [0.04, 0.02, 0.02],
  "standard 0": [0.04, 0.02, 0.02],
  "sede 1": [0.39, 0.37, 0.37],
  "debias 1": [0.15, null, null],
  "standard 1": [0.13, null, null],
  "sede 5": [0.72, 0.78, 0.78],
};

export function eotTable1(result: GridResult, options = result.options): number | undefined {
  const { arm, benchmark } = result;
  if (!isFiveShotDirect(result) || modelOf(result) !== "Llama-3-8B-Instruct" || arm.method !== "standard") return;
  return EOT_TABLE_1[benchmark ?? ""]?.[EOT_TABLE_1_OPTIONS.indexOf(options)];
}

export function eotTable2(result: GridResult): number | undefined {
  if (!isFiveShotDirect(result) || result.options !== "+0") return;
  return EOT_TABLE_2[`${modelOf(result)} ${result.arm.method}`]?.[EOT_TABLE_2_SETS.indexOf(result.benchmark ?? "")];
}

/** The paper does not say how many worked examples it shows, so any number matches. */
export function eotTable3(result: GridResult, method = result.arm.method): number | undefined {
  if (result.options !== "+0") return;
  const figures = EOT_TABLE_3[`${modelOf(result)} ${result.arm.reading} ${method}`];
  return figures?.[EOT_TABLE_3_SETS.indexOf(result.benchmark ?? "")];
}

export function eotTable5(result: GridResult): number | undefined {
  if (!isFiveShotDirect(result) || result.options !== "+0" || modelOf(result) !== "Llama-3-8B-Instruct") return;
  return EOT_TABLE_5[result.benchmark ?? ""]?.[EOT_TABLE_5_METHODS.indexOf(result.arm.method)];
}

export function sedeTable1(result: GridResult): number | null | undefined {
  const { arm, benchmark, options } = result;
  if (modelOf(result) !== "Llama-2-7b-chat-hf" || arm.reading !== "direct" || options !== "+0") return;
  return SEDE_TABLE_1[`${arm.method} ${arm.shots}`]?.[SEDE_TABLE_1_SETS.indexOf(benchmark ?? "")];
}

/** A WebLLM model's name without its quantisation. */
function modelOf({ model }: GridResult): string {
  return model.replace(/-q\df\d\d(_\d)?-MLC.*$/, "");
}

function isFiveShotDirect({ arm }: GridResult): boolean {
  return arm.shots === EOT_SHOTS && arm.reading === "direct";
}
