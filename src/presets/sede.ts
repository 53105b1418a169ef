// The experiments of the single-elimination decomposition paper.
import { definePaperPreset, definePreset, LAPTOP_MODELS, LLAMA_2_13B, LLAMA_2_7B } from "./preset.ts";

const CHAT_ONLY = "The paper says Llama 2, and WebLLM has only its chat models.";

/** The paper shows no prompt, and reads as if it used base models. */
const SETUP = { models: [LLAMA_2_7B], methods: ["standard", "debias", "sede"], layout: "plain" };

const BY_OPTION_COUNT = {
  ...SETUP,
  datasets: ["commonsenseqa", "arc-easy", "arc-challenge"],
  shots: ["options"],
  options: [2, 5, 10, 20, 30],
};

/** Llama 2's context length, which determines the cells that the paper leaves as dashes. */
const LONG_OPTIONS = { ...SETUP, shots: [0, 1, 5], context: 4096 };

export const SEDE_PRESETS = [
  definePaperPreset({
    name: "sede-figure-1",
    title: "Figure 1: more options, ten repeats",
    summary: "Accuracy against the number of options, with the lowest and highest of ten repeats.",
    missing: CHAT_ONLY,
    paper: { ...BY_OPTION_COUNT, repeats: 10 },
    laptop: { models: LAPTOP_MODELS, datasets: ["commonsenseqa"], options: [2, 5, 10, 20], limit: 20 },
  }),
  definePaperPreset({
    name: "sede-figure-2",
    title: "Figure 2: more options, 13B",
    summary: "Accuracy against the number of options, run once, in the paper on Llama 2 13B.",
    missing: CHAT_ONLY,
    paper: { ...BY_OPTION_COUNT, models: [LLAMA_2_13B] },
    laptop: { models: LAPTOP_MODELS, limit: 25 },
  }),
  definePaperPreset({
    name: "sede-figure-3",
    title: "Figure 3: more options, 70B",
    summary: "The same as Figure 2, in the paper on Llama 2 70B.",
    missing: "WebLLM does not have Llama 2 70B, so Llama 3 70B in 3 bits stands in.",
    paper: { ...BY_OPTION_COUNT, models: ["Llama-3-70B-Instruct-q3f16_1-MLC"] },
    laptop: { models: LAPTOP_MODELS, limit: 25 },
  }),
  definePaperPreset({
    name: "sede-table-1",
    title: "Table 1: finding the document",
    summary: "Picking the passage that answers a question, with 0, 1 and 5 examples.",
    missing: `The table's caption says 70B, which WebLLM does not have, and the text says 7B. ${CHAT_ONLY}`,
    paper: { ...LONG_OPTIONS, datasets: ["nq-10", "nq-20", "nq-30"] },
    laptop: { models: LAPTOP_MODELS, datasets: ["nq-10"], limit: 20 },
  }),
  definePaperPreset({
    name: "sede-swe-mc",
    title: "SWE-MC: finding the code",
    summary: "Picking the code that an issue is about, with 0, 1 and 5 examples.",
    missing: `The set is rebuilt from SWE-bench Lite, so its questions are not the paper's 114. ${CHAT_ONLY}`,
    paper: { ...LONG_OPTIONS, datasets: ["swe-mc-10", "swe-mc-20", "swe-mc-30"] },
    laptop: { models: LAPTOP_MODELS, datasets: ["swe-mc-10"], limit: 20 },
  }),
  definePreset({
    name: "sede-contest-size",
    title: "Contest size",
    summary: "SEDE on 30 options with contests of 2 to 10, a setting that the paper does not give.",
    missing: CHAT_ONLY,
    paper: {
      ...BY_OPTION_COUNT,
      options: [30],
      methods: ["standard", ...[2, 3, 4, 5, 10].map((contestSize) => ({ name: "sede", contestSize }))],
    },
    laptop: { models: LAPTOP_MODELS, datasets: ["commonsenseqa"], limit: 100 },
  }),
];
