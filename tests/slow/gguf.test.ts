// SmolLM2-135M as GGUF files, in the browser and in a native llama-server.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { HAS_ARC, MAIN_JOB, QUICK, runnerIn, start, winnow, withoutWebGpu } from "../support/command.ts";
import { killBrowserOf } from "../support/faults.ts";
import { llamaCppProgram, PRACTICE_FILE, publishRepository, smolLm2Gguf } from "../support/gguf.ts";
import { host } from "../support/hosts.ts";
import { publishers } from "../support/publishers.ts";
import { expectTransformersGenerations, readingExperiment } from "../support/reading-reference.ts";
import {
  distanceBetween,
  distanceFromTransformers,
  expectAtMost,
  experimentPath,
  stepsOf,
} from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const MODEL = "smollm2-135m";
const execute = promisify(execFile);
const scratch = scratchFolder();
const command = runnerIn(scratch, "webllm");
const native = async () => ["--llama-server", await llamaCppProgram("llama-server")];
const folder = await host((path, response) => response.setHeader("ETag", '"1"').end(readFileSync(scratch(path))));
const mirror = await publishers();
const { env } = mirror;

async function run(...args) {
  const { code, stderr, run: file } = await command([...args, "--with-prompts"], { env });
  expect(code, stderr).toBe(0);
  return file;
}

test.each(["prefill", ...(ALL ? ["chat", "plain"] : [])])(
  "F32 agrees with transformers, on two threads: %s",
  async (layout) => {
    const file = await run(experimentPath(MODEL, layout), "--model", await smolLm2Gguf(), "--limit", "1");
    expect(file.environment.models[0].threads).toBeGreaterThan(1);
    expectAtMost(`SmolLM2 F32 GGUF, ${layout}, from transformers`, distanceFromTransformers(file, MODEL), 0.005);
  },
);

test.runIf(ALL)("its greedy generation equals transformers'", async () => {
  const file = await run(readingExperiment(MODEL, "prefill"), "--model", await smolLm2Gguf());
  expectTransformersGenerations(file, MODEL);
});

test.runIf(ALL)("1 to 12 and I to XII have transformers' probabilities", async () => {
  const prompts = [{ labels: "1" }, { labels: "(1)" }, { labels: "I" }, { labels: "I", layout: "chat" }];
  const file = await run(
    ...["--model", await smolLm2Gguf(), "--methods", "standard", "--shots", "0", "--instruction", "Choose."],
    ...["--dataset", "tests/fixtures/reference/twelve-options.jsonl"],
    ...["--prompts", scratch("prompts.json", JSON.stringify(prompts))],
  );
  expectAtMost("GGUF, labels of several tokens", distanceFromTransformers(file, "smollm2-135m-labels"), 0.005);
});

// The differences are llama-server's, which rounds the activations to 8 bits.
const BARS = Object.entries({ Q8_0: 0.03, ...(ALL && { Q4_0: 0.03, IQ4_NL: 0.1 }) });

test.each(BARS)("%s agrees with a native llama-server within %f", async (format, bar) => {
  const repository = "bartowski/SmolLM2-135M-Instruct-GGUF";
  publishRepository(mirror, repository, {
    [`SmolLM2-135M-Instruct-${format}.gguf`]: readFileSync(await smolLm2Gguf(format)),
  });
  const flags = ["--model", `${repository}:${format}`, "--methods", "standard", "--shots", "0", "--limit", "16"];
  const [inBrowser, natively] = [await run(...flags), await run(...flags, ...(await native()))];
  expect(inBrowser.environment.models).toMatchObject([{ device: "cpu" }]);
  expect(natively.environment.models).toMatchObject([{ engine: "llama.cpp", device: "llama-server" }]);
  expect(natively.experiment).toEqual(inBrowser.experiment);
  expect(natively.cost.promptTokens).toBe(inBrowser.cost.promptTokens);
  const [ours, theirs] = [inBrowser, natively].map((file) =>
    stepsOf(file).flatMap(({ probabilities }) => probabilities),
  );
  const distance = Math.max(...ours.map((probability, index) => Math.abs(probability - theirs[index])));
  expectAtMost(`SmolLM2 ${format}, label probabilities from llama-server's`, distance, bar);
  console.log(`The same with the label mass: ${distanceBetween(inBrowser, natively).toFixed(3)}`);
});

// On this model, each of the K formats mixes several.
test.each(["Q4_K_M", ...(ALL ? ["Q2_K", "Q5_K_M", "Q4_1", "IQ4_XS", "F16", "BF16"] : [])])(
  "%s gives what llama-server gives for the same weights as 32-bit floats",
  async (format) => {
    const [path, floats] = [await smolLm2Gguf(format), scratch(`${format}-as-floats.gguf`)];
    await execute(await llamaCppProgram("llama-quantize"), ["--allow-requantize", path, floats, "F32"]);
    const flags = ["--methods", "standard", "--shots", "0", "--limit", "2", "--model"];
    const [ours, theirs] = [await run(...flags, path), await run(...flags, floats, ...(await native()))];
    await rm(floats);
    expectAtMost(`SmolLM2 ${format}, from llama-server on floats`, distanceBetween(ours, theirs), 0.01);
  },
);

test.runIf(ALL && HAS_ARC)("ARC finishes with four methods in a Chromium with no WebGPU", async () => {
  const flags = [...MAIN_JOB, "--limit", "3", "--model", await smolLm2Gguf()];
  const options = await withoutWebGpu(scratch);
  expect((await command(QUICK, options)).stderr).toMatch(/no WebGPU|WebGPU is switched off/);
  const { stderr, run: file } = await command(flags, options);
  expect(
    file?.arms.map(({ outcomes }) => outcomes),
    stderr,
  ).toEqual(Array(4).fill({ answered: 3 }));
  expect((await verifyRun(file)).problems).toEqual([]);
});

test("a split file runs from any of its parts, in the browser and natively, from disk and from an address", async () => {
  await execute(await llamaCppProgram("llama-gguf-split"), ["--split-max-tensors", "8", PRACTICE_FILE, scratch("toy")]);
  const experiment = experimentPath("practice", "prefill");
  const [part, address] = [scratch("toy-00002-of-00003.gguf"), `${folder.origin}/toy-00001-of-00003.gguf`];
  const runs = [
    await run(experiment, "--model", part),
    await run(experiment, "--model", address, "--no-reuse", ...(await native())),
  ];
  for (const file of runs)
    expectAtMost("A split file, from transformers", distanceFromTransformers(file, "practice"), 0.005);
  expect(runs[0].experiment.models[0].name).toBe("./toy-00001-of-00003.gguf");
  expect(runs[1].experiment.models[0].pin).toBe(runs[0].experiment.models[0].pin);

  const clean = (...flags) => winnow(["clean", "--profile", scratch("profile"), ...flags], { engine: "webllm" });
  expect((await clean()).stdout).toContain(`${address}  1 MB`);
  expect((await clean("--model", address)).stdout).not.toContain(address);
});

describe("--llama-server", () => {
  const isRunning = (model) =>
    execute("pgrep", ["-f", `llama-server --model ${model}`]).then(
      () => true,
      () => false,
    );

  test.skipIf(process.platform !== "linux")("stops its server even if the command is killed", async () => {
    const model = scratch("killed.gguf", readFileSync(PRACTICE_FILE));
    const flags = ["--model", model, "--dataset", "practice", "--limit", "all", "--profile", scratch("killed")];
    const { child } = start(["run", ...flags, ...(await native())], { engine: "webllm" });
    await vi.waitUntil(() => isRunning(model), { timeout: 60_000 });
    child.kill("SIGKILL");
    await killBrowserOf(scratch("killed"));
    await expect.poll(() => isRunning(model), { timeout: 10_000 }).toBe(false);
  });

  test("says what is wrong with the program, the experiment or the file", async () => {
    const failure = async (...flags) => (await command([...QUICK, ...flags])).stderr;
    const onPractice = ["--model", "practice:gguf", "--llama-server"];
    expect(await failure(...onPractice, scratch("absent"))).toMatch(/There is no program .*absent. Install llama.cpp/);
    expect(await failure(...onPractice, process.execPath)).toMatch(/is not llama.cpp's llama-server/);
    expect(await failure(...(await native()))).toMatch(/runs GGUF models, and this experiment has none/);
    const cut = scratch("cut.gguf", readFileSync(PRACTICE_FILE).subarray(0, -64));
    const { run: failed } = await command([...QUICK, "--model", cut, ...(await native())]);
    expect(JSON.stringify(failed)).not.toContain(scratch(""));
    expect(failed.error).toMatch(/llama-server stopped: .*corrupted or incomplete/);
  });
});
