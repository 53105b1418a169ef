// Turns the checks of `winnow doctor` into verdicts and advice.
import { megabytes } from "../../core/format-text.ts";
import type { Gpu } from "../../engines/gpu.ts";
import { batchPassed, type ModelReport } from "../../engines/report.ts";
import type { Machine } from "../browser/gpu-flags.ts";
import { gpuSetupAdvice } from "./gpu-advice.ts";

export interface Finding {
  subject: string;
  level: "ok" | "warning" | "failed";
  text: string;
  advice?: string;
}

export function diagnoseAdapter(gpu: Gpu | undefined, problem: string | undefined, machine: Machine): Finding[] {
  if (!gpu) return [{ subject: "Adapter", level: "failed", text: problem ?? "none", advice: gpuSetupAdvice(machine) }];
  const name = [gpu.vendor, gpu.architecture, gpu.description].filter(Boolean).join(" ") || "unnamed";
  const text = `${name}, ${gpu.software ? "a software" : "a real"} GPU, with buffers up to ${megabytes(gpu.maxBufferBytes)} MB`;
  const isF16Hidden = gpu.vendor === "nvidia" && machine.platform === "linux";
  const f16Hint = isF16Hidden
    ? " Chrome hides them on NVIDIA under Linux; WINNOW_BROWSER_FLAGS=--enable-dawn-features=vulkan_enable_f16_on_nvidia shows them."
    : "";
  const adapter: Finding = gpu.software
    ? { subject: "Adapter", level: "warning", text, advice: `Real models are very slow. ${gpuSetupAdvice(machine)}` }
    : { subject: "Adapter", level: "ok", text };
  const subject = "16-bit shaders";
  if (gpu.f16) return [adapter, { subject, level: "ok", text: "available" }];
  const advice = `Of WebLLM's models, choose those with f32 in their names.${f16Hint}`;
  return [adapter, { subject, level: "warning", text: "not available", advice }];
}

export function diagnoseSelfCheck({ name, selfCheck }: Pick<ModelReport, "name" | "selfCheck">): Finding {
  const { pieces, rewind, batch, tolerance, passed } = selfCheck;
  const deviation = Number(Math.max(pieces, rewind ?? 0).toPrecision(2));
  const text = `${name}: a prompt computed in pieces differs from the whole one by ${deviation}, where ${tolerance} is allowed`;
  if (passed && (batch === undefined || batchPassed(selfCheck))) return { subject: "Self-check", level: "ok", text };
  if (passed) {
    const slower = "Prompts that share a GPU pass fail it, so runs will compute one at a time, which is slower.";
    return { subject: "Self-check", level: "warning", text, advice: slower };
  }
  const advice = "Runs will compute every prompt whole, which is much slower. Update Chrome and the graphics driver.";
  return { subject: "Self-check", level: "failed", text, advice };
}

export function formatFinding({ subject, level, text, advice }: Finding): string {
  const prefix = `${level.padEnd(9)}${subject.padEnd(16)}`;
  return prefix + (advice ? `${text}\n${advice}` : text).replaceAll("\n", `\n${" ".repeat(prefix.length)}`);
}
