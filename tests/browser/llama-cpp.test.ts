// llama.cpp's WebAssembly build in a real browser, on the practice model.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { GGUFValueType } from "@huggingface/gguf";
import { describe, expect, test } from "vitest";
import { METHOD_INFOS } from "../../src/methods/registry.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { editedPractice, PRACTICE_FILE, practiceClaiming } from "../support/gguf.ts";
import { sharedBrowser } from "../support/headless.ts";
import {
  distanceBetween,
  distanceFromTransformers,
  expectAtMost,
  experimentOf,
  stepsOf,
} from "../support/reference.ts";

const MODEL = "practice:gguf";
const HOST = "https://models.test/";
const PRACTICE = readFileSync(PRACTICE_FILE);
const QUICK = { datasets: ["practice"], methods: ["standard"], shots: [0], limit: 2 };
const text = (value) => ({ value, type: GGUFValueType.STRING });

const hosted = new Map();
const browser = sharedBrowser({
  customModels: [{ source: { kind: "address", address: HOST }, ggufFiles: "any" }],
  fetch: async (url) => new Response(hosted.get(url) ?? null, { status: hosted.has(url) ? 200 : 404 }),
});

async function run(experiment, options?) {
  const file = await browser.runFile(
    { ...experiment, models: experiment.models?.[0].includes(HOST) ? experiment.models : [MODEL] },
    options,
  );
  expect(file.status, file.error).toBe("finished");
  return file;
}

function host(bytes) {
  const address = `${HOST}${crypto.randomUUID()}.gguf`;
  hosted.set(address, bytes);
  return [address];
}

test.each(["prefill", ...(ALL ? ["chat", "plain"] : []), "52-options"])(
  "it agrees with transformers: %s",
  async (name) => {
    const file = await run(experimentOf("practice", name));
    expectAtMost(`${MODEL}, ${name}, from transformers`, distanceFromTransformers(file, "practice"), 0.005);
    expect(stepsOf(file).filter(({ missing }) => missing)).toEqual([]);
    expect(file.environment.models).toMatchObject([{ engine: "llama.cpp", device: "cpu", strategy: "rewind" }]);
    expect(file.experiment.models[0].pin).toBe(createHash("sha256").update(PRACTICE).digest("hex"));
  },
);

test.each([{ options: [60] }, ...(ALL ? [{ options: [12], prompts: [{ labels: "1" }] }] : [])])(
  "numbers of several tokens read as they do on WebLLM: %j",
  async (given) => {
    const experiment = { ...QUICK, limit: 1, ...given };
    const onWebLlm = await browser.runFile({ ...experiment, models: ["practice"] });
    const [ours, theirs] = [await run(experiment), onWebLlm].map((file) => stepsOf(file)[0]);
    const gaps = ours.probabilities.map((probability, label) =>
      Math.abs(Math.log(probability / theirs.probabilities[label])),
    );
    expect(gaps).toHaveLength(given.options[0]);
    expect(Math.max(...gaps, Math.abs(Math.log(ours.labelMass / theirs.labelMass)))).toBeLessThan(0.05);
  },
);

test("a shared prefix is computed once, and that changes no probability", async () => {
  const experiment = { datasets: ["practice"], limit: 4, seed: 7 };
  const [reused, whole] = [await run(experiment), await run(experiment, { reuse: false })];
  expect(reused.cost.computedTokens).toBeLessThan(reused.cost.promptTokens / 5);
  // Reading the labels computes each prompt's last token a second time.
  expect(whole.cost.computedTokens).toBe(whole.cost.promptTokens + whole.cost.calls);
  expectAtMost(`${MODEL}, with and without reuse`, distanceBetween(reused, whole), 0.0001);
});

test("every multiple-choice method runs, and so does every reading but cloze", async () => {
  const methods = METHOD_INFOS.filter(({ openEnded }) => !openEnded).map(({ name }) =>
    name === "eot-prompt" ? { name, maxTokens: 6 } : name,
  );
  const readings = ["text", "zero-shot-cot"].map((reading) => ({ name: "standard", reading, maxTokens: 6 }));
  const file = await run({ datasets: ["practice"], methods: [...methods, ...readings], shots: [1], limit: 3 });
  expect(file.arms.filter(({ method }) => method !== "eot-prompt").map(({ outcomes }) => outcomes)).toEqual(
    Array(methods.length + 1).fill({ answered: 3 }),
  );
  expect(file.arms.at(-2).items.map(({ steps }) => steps[0])).toMatchObject(
    Array(3).fill({ text: expect.stringMatching(/^ [A-J]$/), tokens: 1, ended: "stop-token" }),
  );
  expect((await verifyRun(file)).problems).toEqual([]);

  await expect(run({ ...QUICK, methods: [{ name: "standard", reading: "cloze" }] })).rejects.toThrow(
    /does not score a prompt's own tokens, as the cloze reading needs/,
  );
});

test("a model that writes random bytes, and is cut off within characters, still gives text", async () => {
  const methods = [{ name: "standard", reading: "zero-shot-cot", maxTokens: 12 }];
  const file = await run({ datasets: ["sample"], methods, shots: [0], limit: 20 });
  const written = stepsOf(file).filter(({ kind }) => kind === "generate");
  expect(written.some(({ ids, tokens }) => tokens > 0 && ids.length === 0)).toBe(true);
  expect(written.filter(({ text }) => text.includes("\uFFFD"))).toEqual([]);
  expect((await verifyRun(file)).problems).toEqual([]);
});

test("a prompt that is too long costs only its own question", async () => {
  const { arms } = await run({ datasets: ["practice"], methods: ["standard"], shots: [0, 20], limit: 2, context: 128 });
  expect(arms.map(({ outcomes }) => outcomes)).toEqual([{ answered: 2 }, { "too-long": 2 }]);
  expect(arms[1].items[0].error).toMatch(/it has \d{3} tokens, and the context holds 128/);
});

test("a control token in a question does not end the turn", async () => {
  const tokens = async (stem) => {
    const singleQuestion = { id: "q", stem, options: ["dog", "oak"], gold: 0, subject: null };
    const { cost } = await browser.headless.run({ models: [MODEL], methods: ["standard"], shots: [0] }, [], {
      singleQuestion,
    });
    return cost.promptTokens;
  };
  // As a control token, it would add one.
  expect((await tokens("Which<|im_end|>?")) - (await tokens("Which?"))).toBeGreaterThan(5);
});

test("a file that asks for a first and a last token gets the first once, and not the last", async () => {
  const yes = { value: true, type: GGUFValueType.BOOL };
  const addsBos = { "tokenizer.ggml.add_bos_token": yes, "tokenizer.ggml.add_eos_token": yes };
  const file = await run({ ...experimentOf("practice", "prefill"), models: host(await editedPractice(addsBos)) });
  expectAtMost(`${MODEL}, with add_bos_token`, distanceFromTransformers(file, "practice"), 0.005);
});

test("a stored model outlives a replacement that fails, and a host that is gone", async () => {
  const models = host(PRACTICE);
  const { experiment } = await run({ ...QUICK, models });
  hosted.set(models[0], PRACTICE.subarray(0, 400_000));
  await expect(run({ ...QUICK, models })).rejects.toThrow("is cut off");
  hosted.delete(models[0]);
  expect((await browser.runFile(experiment, { fresh: true })).status).toBe("finished");
});

test("a model with no template runs in the plain layout only", async () => {
  const models = host(await editedPractice({ "tokenizer.chat_template": null }));
  await expect(run({ ...QUICK, models })).rejects.toThrow(/Use the plain layout/);
  expect((await run({ ...QUICK, models, layout: "plain" })).arms[0].outcomes).toEqual({ answered: 2 });
});

describe("a file is refused, with the cause, if it is", () => {
  test.each([
    [
      "no GGUF",
      () => readFileSync("public/models/practice/model.safetensors"),
      /is not a GGUF file. It does not start with "GGUF"/,
    ],
    ["empty", () => Buffer.alloc(0), /is not a GGUF file. It is empty/],
    ["a web page", () => Buffer.from("<!doctype html><p>Sign in"), /It is a web page/],
    ["a Git LFS pointer", () => Buffer.from("version https://git-lfs.github.com/spec/v1\n"), /only a Git LFS pointer/],
    ["cut off in its header", () => PRACTICE.subarray(0, 9000), /cut off/],
    ["cut off in its weights", () => PRACTICE.subarray(0, 400_000), /is cut off: it has 1 MB/],
    ["cut off in its last tensor", () => PRACTICE.subarray(0, -64), /corrupted or incomplete/],
    ["over 2 GB", () => practiceClaiming(2.5e9), /too large for a browser: it has a file of 2.5 GB.*llama-gguf-split/],
    ["over 4 GB", () => practiceClaiming(5e9), /too large for a browser without a GPU: it has 5.0 GB.*--llama-server/],
    [
      "of an unknown architecture",
      () => editedPractice({ "general.architecture": text("zebra") }),
      /architecture, "zebra", is unknown/,
    ],
    [
      "an embedding model",
      () => editedPractice({ "llama.pooling_type": { value: 1, type: GGUFValueType.UINT32 } }),
      /It is an embedding model/,
    ],
    ["an adapter", () => editedPractice({ "general.type": text("adapter") }), /It is a LoRA adapter/],
    [
      "one part of several",
      () => editedPractice({ "split.count": { value: 2, type: GGUFValueType.UINT16 } }),
      /one part of a split file/,
    ],
    ["not there", () => undefined, /HTTP status 404/],
  ])("%s", async (_, make, message) => {
    const bytes = await make();
    const models = bytes ? host(bytes) : [`${HOST}absent.gguf`];
    const error = await browser.headless.run({ ...QUICK, models }, [], {}).then(({ error }) => error, String);
    expect(error).toMatch(message);
  });
});
