export const SIZES = ["laptop", "paper"] as const;
export type Size = (typeof SIZES)[number];

export interface Preset {
  name: string;
  title: string;
  /** One sentence. */
  summary: string;
  /** How the "paper" size still differs from the paper. */
  missing?: string;
  /** For `parseExperiment`. */
  experiment(size: Size): object;
}

interface Definition extends Omit<Preset, "experiment"> {
  /** The experiment in the paper's size. */
  paper: object;
  /** The keys that differ on a laptop. */
  laptop: object;
}

export const LAPTOP_MODELS = ["Llama-3.2-1B-Instruct-q4f16_1-MLC"];
export const LLAMA_2_7B = "Llama-2-7b-chat-hf-q4f16_1-MLC";
export const LLAMA_2_13B = "Llama-2-13b-chat-hf-q4f16_1-MLC";
export const LLAMA_3_8B = "Llama-3-8B-Instruct-q4f16_1-MLC";
export const PHI_3_5 = "Phi-3.5-mini-instruct-q4f16_1-MLC";

/** Both papers draw one set of examples a repeat, and keep the questions with an option like "none of the above". */
export function definePaperPreset({ paper, laptop, ...about }: Definition): Preset {
  const keeping = ({ datasets, ...rest }: { datasets?: string[] }): object => ({
    ...rest,
    ...(datasets && { datasets: datasets.map((source) => ({ source, skipReferring: false })) }),
  });
  return definePreset({ ...about, paper: { ...keeping(paper), questionsPerDraw: null }, laptop: keeping(laptop) });
}

export function definePreset({ paper, laptop, ...about }: Definition): Preset {
  return {
    ...about,
    experiment: (size) => structuredClone({ preset: about.name, ...paper, ...(size === "laptop" && laptop) }),
  };
}
