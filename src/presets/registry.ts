// The page's first view imports this file, so table layouts are kept apart, in `paper-tables.ts`.
import { InputError } from "../core/errors.ts";
import { nearest } from "../core/format-text.ts";
import { EOT_PRESETS } from "./eot.ts";
import { definePreset, LAPTOP_MODELS, LLAMA_2_7B, LLAMA_3_8B, type Preset } from "./preset.ts";
import { SEDE_PRESETS } from "./sede.ts";

export { type Preset, type Size, SIZES } from "./preset.ts";

const GENERAL_PRESETS = [
  definePreset({
    name: "quick",
    title: "Quick comparison",
    summary: "Standard, EoT, SEDE and DEBIAS on 40 questions, with five examples.",
    paper: { methods: ["standard", "eot", "sede", "debias"], shots: [5] },
    laptop: { limit: 40 },
  }),
  definePreset({
    name: "position-bias",
    title: "Position bias",
    summary: "Every debiasing method, by accuracy, bias (RStd) and cost.",
    paper: {
      models: [LLAMA_2_7B, LLAMA_3_8B],
      datasets: ["arc-challenge", "commonsenseqa"],
      methods: ["standard", "debias", "cyclic", "pride", "sede"],
      shots: [5],
    },
    laptop: { models: LAPTOP_MODELS, limit: 200 },
  }),
];

/** `group` is a heading for the picker. */
export const PRESETS: readonly (Preset & { group: string })[] = Object.entries({
  General: GENERAL_PRESETS,
  "Exclusion of Thought": EOT_PRESETS,
  "Single-elimination decomposition": SEDE_PRESETS,
}).flatMap(([group, presets]) => presets.map((preset) => ({ ...preset, group })));

export function presetNamed(name: string): Preset {
  const preset = PRESETS.find((candidate) => candidate.name === name);
  if (preset) return preset;
  const names = PRESETS.map((candidate) => candidate.name);
  throw new InputError(
    `Unknown preset "${name}". Did you mean "${nearest(name, names)}"? "winnow presets" lists them all.`,
  );
}
