// The experiments of the Exclusion of Thought paper.
import { definePaperPreset, LAPTOP_MODELS, LLAMA_2_13B, LLAMA_2_7B, LLAMA_3_8B, PHI_3_5 } from "./preset.ts";

/** Appendix C: the model's chat template, and five examples whose options are not numbers. */
const SETUP = {
  models: [LLAMA_3_8B],
  datasets: ["mmlu-pro", "arc-challenge", "commonsenseqa", "gsm8k-mc", "aqua"],
  methods: ["standard", { name: "eot", threshold: "fit" }],
  layout: "chat",
  shots: [5],
  nonNumeric: true,
};

/** A laptop-sized run would fit the threshold on only 30 questions, which is mostly noise, so it uses the default. */
const ON_LAPTOP = { models: LAPTOP_MODELS, methods: ["standard", "eot"], limit: 100 };

function withReasoning(eot: object): object[] {
  return ["zero-shot-cot", "complex-cot", "cot"].flatMap((reading) => [
    { name: "standard", reading },
    { name: "eot", reading, ...eot },
  ]);
}

export const EOT_PRESETS = [
  definePaperPreset({
    name: "eot-table-1",
    title: "Table 1: adding and removing distractors",
    summary: "Accuracy with one or two wrong options added or taken away.",
    missing: "The paper does not say where its added options come from, so they come from other questions.",
    paper: { ...SETUP, methods: ["standard"], options: ["+0", "+1", "+2", "-1", "-2"] },
    laptop: { models: LAPTOP_MODELS, limit: 100 },
  }),
  definePaperPreset({
    name: "eot-table-2",
    title: "Table 2: with and without EoT",
    summary: "The paper's main result: Standard against EoT on five sets.",
    missing: "WebLLM has neither Yi-1.5-9B-Chat nor Marco-o1.",
    paper: { ...SETUP, models: [LLAMA_2_7B, LLAMA_2_13B, LLAMA_3_8B, PHI_3_5] },
    laptop: ON_LAPTOP,
  }),
  definePaperPreset({
    name: "eot-table-3",
    title: "Table 3: EoT with reasoning",
    summary: "Three kinds of chain of thought, each with and without EoT.",
    missing: "WebLLM does not have Marco-o1.",
    paper: {
      ...SETUP,
      models: [LLAMA_3_8B, PHI_3_5],
      datasets: ["arc-challenge", "mmlu-pro", "commonsenseqa", "gsm8k-mc", "aqua"],
      methods: withReasoning({ threshold: "fit" }),
      baseline: "same-reading",
    },
    laptop: { models: LAPTOP_MODELS, datasets: ["aqua"], methods: withReasoning({}), limit: 20 },
  }),
  definePaperPreset({
    name: "eot-figure-3",
    title: "Figure 3: exclusion accuracy",
    summary: "How often the right answer is still in after each exclusion.",
    missing: "WebLLM does not have Marco-o1.",
    paper: { ...SETUP, models: [LLAMA_3_8B, PHI_3_5], datasets: ["mmlu-pro", "aqua", "commonsenseqa"] },
    laptop: ON_LAPTOP,
  }),
  definePaperPreset({
    name: "eot-figure-4",
    title: "Figure 4: the threshold",
    summary: "EoT's accuracy at thresholds from 0 to 0.6, for the model calls of the highest alone.",
    paper: {
      ...SETUP,
      datasets: ["aqua", "gsm8k-mc", "arc-challenge", "commonsenseqa"],
      methods: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6].map((threshold) => ({ name: "eot", threshold })),
    },
    laptop: { models: LAPTOP_MODELS, limit: 200 },
  }),
  definePaperPreset({
    name: "eot-table-5",
    title: "Table 5: time per question",
    summary: "Seconds per question for Standard and EoT, each timed alone.",
    paper: { ...SETUP, datasets: ["arc-challenge", "commonsenseqa", "mmlu-pro", "aqua", "gsm8k-mc"], timed: true },
    laptop: { ...ON_LAPTOP, limit: 40 },
  }),
];
