// The papers' tables. Results published only as plots are omitted.
import type { PaperModel } from "./paper-models.ts";

/** One cell of a paper's table, with the setting that it was measured in. */
export interface PublishedFigure {
  model: PaperModel;
  set: string;
  method: string;
  reading: string;
  /** Absent if the paper does not say, and so any number matches. */
  shots?: number;
  options: string;
  /** Null is the paper's dash. */
  value: number | null;
}

const LLAMA_3 = "Llama-3-8B-Instruct";
const PHI_3_5 = "Phi-3.5-mini-instruct";
const DIRECT = { reading: "direct", options: "+0" };

export const EOT_TABLE_1: PublishedFigure[] = Object.entries({
  "mmlu-pro": [37.43, 35.24, 33.02, 39.21, 40.65],
  "arc-challenge": [82.4, 81.58, 80.86, 85.75, 91.5],
  commonsenseqa: [76.79, 74.41, 73.12, 80.26, 83.22],
  "gsm8k-mc": [35.61, 33.81, 31.24, 44.67, 57.15],
  aqua: [29.92, 24.58, 23.66, 33.46, 46.45],
}).flatMap(([set, values]) =>
  row(
    { ...DIRECT, model: LLAMA_3, method: "standard", shots: 5, set },
    "options",
    ["+0", "+1", "+2", "-1", "-2"],
    values,
  ),
);

export const EOT_TABLE_2 = [
  table2("Llama-2-7b-chat", [18.04, 55.02, 54.77, 24.66, 18.9], [19.72, 55.45, 56.0, 25.14, 21.25]),
  table2("Llama-2-13b-chat", [19.76, 60.77, 63.07, 27.39, 19.29], [22.14, 62.23, 67.27, 27.55, 22.44]),
  table2(LLAMA_3, [37.43, 82.4, 76.97, 35.61, 29.92], [39.02, 83.09, 78.29, 38.2, 33.07]),
  table2(PHI_3_5, [40.91, 86.26, 72.94, 37.98, 25.2], [41.6, 86.43, 73.52, 41.17, 26.77]),
  table2("Yi-1.5-9B-Chat", [40.84, 88.44, 81.74, 46.73, 29.92], [42.36, 89.53, 82.82, 47.96, 32.71]),
  table2("Marco-o1", [43.25, 89.61, 81.65, 46.27, 27.95], [43.96, 90.21, 82.51, 47.19, 31.1]),
].flat();

/** On ARC, EoT's 82.00, 85.70, 86.00 and 89.20 are computed as Standard's figure plus the paper's printed gain. */
export const EOT_TABLE_3 = [
  table3(LLAMA_3, "zero-shot-cot", [80.55, 36.1, 75.12, 34.5, 27.5], [82.0, 37.8, 76.4, 36.75, 30.45]),
  table3(LLAMA_3, "complex-cot", [81.2, 36.85, 76.3, 35.0, 28.6], [82.8, 38.7, 77.85, 37.85, 31.75]),
  table3(LLAMA_3, "cot", [83.0, 38.0, 78.1, 37.1, 30.1], [84.2, 40.3, 79.5, 39.9, 34.2]),
  table3(PHI_3_5, "zero-shot-cot", [85.0, 39.5, 71.5, 36.5, 23.8], [85.7, 40.7, 72.4, 39.5, 25.5]),
  table3(PHI_3_5, "complex-cot", [85.5, 40.0, 72.2, 37.8, 24.8], [86.0, 41.5, 73.1, 40.3, 26.1]),
  table3(PHI_3_5, "cot", [86.1, 40.3, 73.0, 39.0, 25.5], [87.0, 42.2, 74.5, 42.0, 28.0]),
  table3("Marco-o1", "zero-shot-cot", [88.0, 42.0, 80.0, 45.0, 26.5], [89.2, 43.1, 82.2, 46.3, 28.9]),
  table3("Marco-o1", "complex-cot", [89.0, 42.8, 81.8, 46.0, 27.6], [89.8, 43.6, 82.94, 47.5, 30.8]),
  table3("Marco-o1", "cot", [89.4, 43.0, 82.13, 46.8, 28.5], [90.4, 44.5, 83.01, 48.5, 32.2]),
].flat();

/** In seconds. */
export const EOT_TABLE_5: PublishedFigure[] = Object.entries({
  "arc-challenge": [1.41, 1.51],
  commonsenseqa: [1.02, 1.19],
  "mmlu-pro": [1.96, 2.64],
  aqua: [0.95, 1.54],
  "gsm8k-mc": [1.51, 2.77],
}).flatMap(([set, values]) => row({ ...DIRECT, model: LLAMA_3, shots: 5, set }, "method", ["standard", "eot"], values));

export const SEDE_TABLE_1 = [
  sedeTable1("sede", 0, [0.1, 0.08, 0.08]),
  sedeTable1("debias", 0, [0.04, 0.02, 0.02]),
  sedeTable1("standard", 0, [0.04, 0.02, 0.02]),
  sedeTable1("sede", 1, [0.39, 0.37, 0.37]),
  sedeTable1("debias", 1, [0.15, null, null]),
  sedeTable1("standard", 1, [0.13, null, null]),
  sedeTable1("sede", 5, [0.72, 0.78, 0.78]),
].flat();

function table2(model: PaperModel, standard: number[], eot: number[]): PublishedFigure[] {
  const sets = ["mmlu-pro", "arc-challenge", "commonsenseqa", "gsm8k-mc", "aqua"];
  return Object.entries({ standard, eot }).flatMap(([method, values]) =>
    row({ ...DIRECT, model, method, shots: 5 }, "set", sets, values),
  );
}

function table3(model: PaperModel, reading: string, standard: number[], eot: number[]): PublishedFigure[] {
  const sets = ["arc-challenge", "mmlu-pro", "commonsenseqa", "gsm8k-mc", "aqua"];
  return Object.entries({ standard, eot }).flatMap(([method, values]) =>
    row({ options: "+0", model, method, reading }, "set", sets, values),
  );
}

/** The paper's text says 7B and its caption 70B, and neither says whether it is the chat model. */
function sedeTable1(method: string, shots: number, values: (number | null)[]): PublishedFigure[] {
  return (["Llama-2-7b", "Llama-2-7b-chat", "Llama-2-70b", "Llama-2-70b-chat"] as const).flatMap((model) =>
    row({ ...DIRECT, model, method, shots }, "set", ["nq-10", "nq-20", "nq-30"], values),
  );
}

/** A row of a table whose columns are values of `key`. */
function row(
  setting: Partial<PublishedFigure>,
  key: "set" | "method" | "options",
  columns: readonly string[],
  values: readonly (number | null)[],
): PublishedFigure[] {
  return values.map((value, column) => ({ ...setting, [key]: columns[column], value }) as PublishedFigure);
}
