import { expect, test } from "vitest";
import { allModels } from "../../src/engines/catalogue/catalogue.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { chooseFirstRun, firstExperiment, practiceExperiment } from "../../src/presets/first-run.ts";
import { listSpeeds, storeSpeed } from "../../src/session/measured-speed.ts";
import { describeTime } from "../../src/ui/first-run/describe-first-run.ts";

const models = await allModels();
const GPU = {
  vendor: "apple",
  architecture: "metal-3",
  description: "",
  software: false,
  f16: true,
  maxBufferBytes: 2 ** 27,
};
const LLAMA = "Llama-3.2-1B-Instruct-q4f16_1-MLC";
const [SMALL, MEDIUM, LARGE] = [
  "bartowski/SmolLM2-135M-Instruct-GGUF:Q8_0",
  "HuggingFaceTB/SmolLM2-360M-Instruct-GGUF:Q8_0",
  "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF:Q4_K_M",
];
const offerTo = ({ speeds = {}, ...device }) =>
  chooseFirstRun({ gpu: null, threads: 2, isPhone: false, speeds: new Map(Object.entries(speeds)), ...device }, models);

test.each([
  ["a GPU", { gpu: GPU }, LLAMA, 200],
  ["a GPU without 16-bit shaders", { gpu: { ...GPU, f16: false } }, "Llama-3.2-1B-Instruct-q4f32_1-MLC", 200],
  ["a phone that does not tell its memory", { gpu: GPU, isPhone: true }, "SmolLM2-360M-Instruct-q4f16_1-MLC", 200],
  ["a GPU that was measured as slow", { gpu: GPU, speeds: { [LLAMA]: 40 } }, LLAMA, 50],
  ["a GPU that is too slow for it", { gpu: GPU, speeds: { [LLAMA]: 9 } }, "SmolLM2-360M-Instruct-q4f16_1-MLC", 200],
  ["a software GPU", { gpu: { ...GPU, software: true } }, MEDIUM, 60],
  ["two threads", {}, MEDIUM, 60],
  ["one thread", { threads: 1 }, MEDIUM, 40],
  ["sixteen threads", { threads: 16 }, LARGE, 50],
  ["a processor that was measured as fast", { speeds: { [LARGE]: 25 } }, LARGE, 30],
  ["a processor with 2 GB", { memoryGB: 2 }, SMALL, 60],
])("%s gets a real model that ends within ten minutes", (_, device, name, limit) => {
  const run = offerTo(device);
  expect(parseExperiment(firstExperiment(run))).toMatchObject({ models: [{ name }], limit });
  expect(run.seconds).toBeLessThanOrEqual(600);
  expect(run.downloadMB).toBeGreaterThan(100);
});

test("a device on which nothing is quick is told the true time, and one with little memory gets only the toy", () => {
  // 20 questions of 430 tokens, at 5 a second.
  expect(describeTime(offerTo({ memoryGB: 2, speeds: { [SMALL]: 5 } }))).toBe(
    "About 29 min, at the 5 tokens a second measured on this device.",
  );
  expect(offerTo({ memoryGB: 1 })).toBeNull();
  expect(parseExperiment(practiceExperiment(null))).toMatchObject({
    models: [{ name: "practice:gguf" }],
    datasets: [{ source: "practice" }],
  });
});

test("a time that was not measured on the device says so", () => {
  for (const gpu of [GPU, null]) expect(describeTime(offerTo({ gpu }))).toMatch(/not yet measured/i);
});

test("only the speeds of this GPU and of the browser's processor count", async () => {
  const stored = new Map();
  const store = {
    putSpeed: async (key, speed) => stored.set(key, speed),
    getSpeed: async (key) => stored.get(key),
    speedKeys: async () => [...stored.keys()],
  };
  const measure = (name, report, generatedTokens = 0) =>
    storeSpeed(
      store,
      { source: { name }, report },
      { computedTokens: 0, seconds: 0 },
      { computedTokens: 500, seconds: 2, generatedTokens },
    );
  await measure("here", { gpu: GPU });
  await measure("processor", { llamaCpp: "b1" });
  await measure("other GPU", { gpu: { ...GPU, vendor: "intel" } });
  await measure("native", { llamaCpp: "llama-server" });
  await measure("writing", { gpu: GPU }, 9);
  expect(Object.fromEntries(await listSpeeds(store, GPU))).toEqual({ here: 250, processor: 250 });
});
