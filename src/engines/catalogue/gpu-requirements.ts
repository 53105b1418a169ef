import { isGgufName } from "../gguf-name.ts";
import type { Gpu } from "../gpu.ts";
import type { ModelEntry } from "./model-entry.ts";

export interface GpuProblem {
  problem: string;
  advice: string;
}

/** Why this GPU cannot run the model, or null if nothing is known to prevent it. `gpu` is null without WebGPU. */
export function findGpuProblem(model: ModelEntry, gpu: Gpu | null, f32Variant?: ModelEntry): GpuProblem | null {
  if (isGgufName(model.name)) return null;
  if (!gpu)
    return {
      problem: `${model.name} needs WebGPU, which this browser lacks.`,
      advice: "Choose a GGUF model, or a server.",
    };
  if (model.f16 && !gpu.f16) {
    const customAdvice = model.quantization
      ? "Choose q4f32_1 if a compiled model takes that, or else run it on a server."
      : "Convert it again, to q4f32_1 (--quantization q4f32_1).";
    const otherwise = model.family === "custom" ? customAdvice : "Choose a model with f32 in its name.";
    const advice = f32Variant ? `Use ${f32Variant.name} instead.` : otherwise;
    return { problem: `${model.name} needs 16-bit shaders (shader-f16), which this GPU lacks.`, advice };
  }
  if ((model.bufferBytes ?? 0) > gpu.maxBufferBytes) {
    return { problem: `${model.name} needs a larger buffer than this GPU allows.`, advice: "Choose a smaller model." };
  }
  return null;
}

/** The same model for a GPU without 16-bit shaders, if WebLLM has one. */
export function findF32Variant({ name }: ModelEntry, models: readonly ModelEntry[]): ModelEntry | undefined {
  const f32Variant = name.replace(/(q\d)f16/, "$1f32");
  return models.find((model) => model.name === f32Variant && !model.f16);
}
