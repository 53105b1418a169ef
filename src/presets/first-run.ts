// Chooses the first run to offer a visitor: the best real model that fits the device, on as many questions as end in minutes.
import { findGgufVariant } from "../engines/catalogue/gguf-models.ts";
import { findGpuProblem } from "../engines/catalogue/gpu-requirements.ts";
import type { ModelEntry } from "../engines/catalogue/model-entry.ts";
import { PRACTICE_GGUF } from "../engines/gguf-name.ts";
import type { Gpu } from "../engines/gpu.ts";
import { presetNamed } from "./registry.ts";

/** What the browser tells of the device, and what earlier runs have measured on it. */
export interface Device {
  /** Null without WebGPU. */
  gpu: Gpu | null;
  /** The threads that llama.cpp would use. */
  threads: number;
  /** Only Chromium tells, and it rounds. No browser tells a GPU's own memory. */
  memoryGB?: number;
  isPhone: boolean;
  /** Tokens a second, by model name. */
  speeds: ReadonlyMap<string, number>;
}

export interface FirstRun {
  model: ModelEntry;
  title: string;
  onGpu: boolean;
  downloadMB: number;
  /** Its name in the catalogue. */
  dataset: string;
  questions: number;
  seconds: number;
  tokensPerSecond: number;
  /** Whether that speed was measured on this device. */
  isMeasured: boolean;
}

const MOST_SECONDS = 10 * 60;
const FEWEST_QUESTIONS = 20;
/** What the four methods of `quick` compute for a question of ARC-Challenge, in docs/performance.md. */
const TOKENS_PER_QUESTION = 430;
/** The share of the device's memory that a model may take. Most GPUs of laptops and phones have none of their own. */
const MEMORY_SHARE = 0.4;
const ASSUMED_MEMORY_GB = { phone: 2, computer: 8 };
/** Not measured on any GPU. The presets' laptop sizes assume it too. */
const ASSUMED_GPU_SPEED = 300;

/** Best first. A download is the model's weights at 4.5 bits each, and its tokenizer and library. */
const FOR_GPU = [
  { name: "Llama-3.2-1B-Instruct", title: "Llama 3.2 1B", downloadMB: 710 },
  { name: "SmolLM2-360M-Instruct", title: "SmolLM2 360M", downloadMB: 210 },
];
/**
 * Best first, with the tokens a second on two threads that docs/performance.md gives for short prompts. That of 360M is 135M's, divided by
 * the ratio of their layers' weights. The memory is the file, the KV cache and about 250 MB to work in.
 */
const FOR_PROCESSOR = [
  { name: "smollm2-1.7b", title: "SmolLM2 1.7B", speed: 12.7, memoryMB: 2100 },
  { name: "smollm2-360m", title: "SmolLM2 360M", speed: 44, memoryMB: 1000 },
  { name: "smollm2-135m", title: "SmolLM2 135M", speed: 130, memoryMB: 600 },
];

interface Candidate extends Pick<FirstRun, "model" | "title" | "downloadMB"> {
  memoryMB: number;
  assumedSpeed: number;
}

/** If no model that fits ends in minutes, the offer is the smallest, with its true time. Null if none fits. */
export function chooseFirstRun(device: Device, models: readonly ModelEntry[]): FirstRun | null {
  const { gpu, isPhone, memoryGB = ASSUMED_MEMORY_GB[isPhone ? "phone" : "computer"], speeds } = device;
  // llama.cpp on the processor is much faster than a software GPU.
  const onGpu = gpu !== null && !gpu.software;
  const [dataset, mostQuestions] = onGpu ? ["arc-challenge", 200] : ["sample", 60];
  const runs = (onGpu ? gpuCandidates(gpu, models) : processorCandidates(device))
    .filter(({ memoryMB }) => memoryMB <= MEMORY_SHARE * memoryGB * 1024)
    .map(({ model, title, downloadMB, assumedSpeed }): FirstRun => {
      const tokensPerSecond = speeds.get(model.name) ?? assumedSpeed;
      const inTime = 10 * Math.floor((MOST_SECONDS * tokensPerSecond) / TOKENS_PER_QUESTION / 10);
      const questions = Math.min(mostQuestions, Math.max(FEWEST_QUESTIONS, inTime));
      const seconds = (questions * TOKENS_PER_QUESTION) / tokensPerSecond;
      const isMeasured = speeds.has(model.name);
      return { model, title, onGpu, downloadMB, dataset, questions, seconds, tokensPerSecond, isMeasured };
    });
  return runs.find(({ seconds }) => seconds <= MOST_SECONDS) ?? runs.at(-1) ?? null;
}

export function firstExperiment({ model, dataset, questions }: FirstRun): object {
  return { ...quick(), models: [model.name], datasets: [dataset], limit: questions };
}

/** The toy ships with the page, and so needs no download. */
export function practiceExperiment(gpu: Gpu | null): object {
  return { ...quick(), models: [gpu ? "practice" : PRACTICE_GGUF] };
}

function quick(): object {
  return presetNamed("quick").experiment("laptop");
}

/** Each model in 16 bits, or else in 32. */
function gpuCandidates(gpu: Gpu, models: readonly ModelEntry[]): Candidate[] {
  return FOR_GPU.flatMap(({ name, ...about }) => {
    const model = ["q4f16_1", "q4f32_1"]
      .map((format) => models.find((entry) => entry.name === `${name}-${format}-MLC`))
      .find((entry) => entry && findGpuProblem(entry, gpu) === null);
    return model ? { ...about, model, memoryMB: model.memoryMB ?? Infinity, assumedSpeed: ASSUMED_GPU_SPEED } : [];
  });
}

/** From one thread to two, the measured speed grows at least as the square root. More threads are taken to go on so. */
function processorCandidates({ threads }: Device): Candidate[] {
  return FOR_PROCESSOR.flatMap(({ name, speed, ...about }) => {
    const model = findGgufVariant(name);
    return model
      ? { ...about, model, downloadMB: model.downloadMB ?? 0, assumedSpeed: speed * Math.sqrt(threads / 2) }
      : [];
  });
}
