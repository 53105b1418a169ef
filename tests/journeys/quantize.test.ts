// Checkpoints quantised in the browser, by the command and in the page.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { runnerIn, winnow } from "../support/command.ts";
import { host } from "../support/hosts.ts";
import { practiceTensors, QUANTIZED, safetensorsFolder, writeFolder } from "../support/own-models.ts";
import { expectAccessible, exportRun, servedPage } from "../support/page.ts";
import { distanceBetween, distanceFromTransformers, expectAtMost, experimentPath } from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const EXPERIMENT = experimentPath("quantized", "experiment");
const scratch = scratchFolder();
const command = runnerIn(scratch, "webllm");

/** GitHub, on which Phi-3.5's libraries are those of the tiny Phi-3, and there are no others. */
const github = await host((path, response) => {
  const [, quantization, kind] = /Phi-3.5-mini-instruct-(q4f\d\d_1)_cs1k-webgpu\.(wasm|json)$/.exec(path) ?? [];
  if (!kind) return response.writeHead(404).end();
  response.end(readFileSync(`${QUANTIZED}/phi3/${quantization}${kind === "wasm" ? ".wasm" : "/mlc-chat-config.json"}`));
});
const env = { WINNOW_MIRROR: github.origin, NO_PROXY: "localhost" };

test.runIf(ALL)(
  "a folder that fits no built-in library is quantised by default, runs on an official one, and is named so",
  async () => {
    const { run, stderr, stdout, out } = await command([EXPERIMENT, "--model", `${QUANTIZED}/phi3`, "--with-prompts"], {
      env,
    });
    expect(run?.status, stderr).toBe("finished");
    const name = "./phi3:q4f32_1";
    expect(run.experiment.models).toEqual([{ name, pin: expect.stringMatching(/^[0-9a-f]{64}$/) }]);
    expect(new Set(run.arms.map(({ model }) => model))).toEqual(new Set([name]));
    expect(stdout).toContain(name);
    expect(run.environment.models).toMatchObject([{ name, strategy: "batched", mergeBarrier: "added" }]);
    expectAtMost(
      "Phi-3 quantised in the browser, from transformers",
      distanceFromTransformers(run, "phi3-q4f32_1"),
      0.005,
    );

    // The run file is not beside the folder, so its pin is met by the browser's copy. Nothing else is kept.
    expect((await winnow(["run", out, "--dry-run", "--profile", scratch("profile")], { env })).code).toBe(0);
    expect((await winnow(["clean", "--profile", scratch("profile")])).stdout).toContain(`${name}  1 MB`);
    const cleaned = await winnow(["clean", "--model", `${QUANTIZED}/phi3`, "--profile", scratch("profile")]);
    expect(cleaned).toMatchObject({ code: 0, stdout: expect.not.stringContaining(name) });
  },
);

test.runIf(ALL)(
  "one model runs beside its quantised self, each under its own pin, and the link reproduces both",
  async () => {
    const { run, stderr } = await command([EXPERIMENT, "--model", "practice,practice:q4f32_1", "--with-prompts"]);
    expect(run?.status, stderr).toBe("finished");
    const [whole, quantized] = run.experiment.models.map(({ name }) => {
      return {
        arms: run.arms.filter(({ model }) => model === name),
        cost: { promptTokens: run.cost.promptTokens / 2 },
      };
    });
    expect(run.environment.models[1]).toMatchObject({ strategy: "batched", mergeBarrier: "added" });
    expectAtMost("practice:q4f32_1, from transformers", distanceFromTransformers(quantized, "practice-q4f32_1"), 0.005);
    expect(distanceBetween(whole, quantized)).toBeGreaterThan(0.005);

    const visitor = await command([/^Link: (\S+)$/m.exec(stderr)[1], "--yes", "--profile", scratch("visitor")]);
    expect(visitor.stdout, visitor.stderr).toContain("Reproduction: 12 of 12 answers match.");
    expect(visitor.run.experiment.models).toEqual(run.experiment.models);
    expect(visitor.run.cost.computedTokens).toBeGreaterThan(0);
  },
);

test("a checkpoint with a NaN, or one that is cut off, is refused by its cause", async () => {
  const tensors = practiceTensors();
  tensors[0].values[5] = NaN;
  const files = safetensorsFolder(["BF16"], tensors);
  const diverged = await command(["--model", `${writeFolder(scratch("diverged"), files)}:q4f32_1`]);
  expect(diverged.stderr).toMatch(
    /diverged:q4f32_1 cannot be used. model.embed_tokens.weight has a weight that is NaN/,
  );
  expect(diverged.stderr).not.toContain("winnow clean");

  files["model.safetensors"] = files["model.safetensors"].subarray(0, -100);
  const cut = await command(["--model", `${writeFolder(scratch("cut"), files)}:q4f32_1`]);
  expect(cut).toMatchObject({ code: 2, stderr: expect.stringMatching(/model.safetensors is damaged or cut short/) });
});

const visit = servedPage({ engine: "webllm" });

test.runIf(ALL)(
  "the page quantises a model, resumes after its tab is closed, and gives the pin of the same files in a folder",
  async () => {
    const files = safetensorsFolder();
    const weights = files["model.safetensors"];
    const starts = [];
    let isStalled = false;
    const server = await host((path, response, { headers, method }) => {
      const file = files[path.slice(1)];
      const from = Number(/\d+/.exec(headers.range ?? "0")[0]);
      response.writeHead(!file ? 404 : from > 0 ? 206 : 200, {
        "Access-Control-Allow-Origin": "*",
        "Last-Modified": "once",
        "Cache-Control": "no-store",
      });
      if (file === weights && method === "GET") starts.push(from);
      if (file === weights && method === "GET" && isStalled) response.write(weights.subarray(0, -20_000));
      else response.end(file?.subarray(from));
    });
    const name = `${server.origin}/:q4f32_1`;

    const first = await visit();
    await first.getByRole("button", { name: "Your own weights…" }).click();
    await first.getByLabel("Quantisation").selectOption("q4f32_1");
    await first.getByLabel("A model on Hugging Face").fill(`${server.origin}/`);
    await first.getByRole("button", { name: "Load the model" }).click();
    const [hash] = /\(content hash \w+\)/.exec(await first.getByText(`${name} (content hash`).textContent());
    await expectAccessible(first);
    isStalled = true;
    await first.getByRole("button", { name: "Download now" }).click();
    await expect
      .poll(() => first.getByRole("progressbar", { name: "Download" }).evaluate((bar) => bar.value), {
        timeout: 30_000,
      })
      .toBeGreaterThan(0.85);

    const page = await first.context().newPage();
    const address = first.url();
    await first.close();
    isStalled = false;
    await page.goto(address);
    await page.getByRole("combobox", { name: "Model", exact: true }).selectOption(name);
    await page.getByRole("combobox", { name: "Questions from" }).selectOption("practice");
    await page.getByLabel("Questions to ask").fill("2");
    await page.getByRole("button", { name: "Start" }).click();
    await page.getByText("Run finished").waitFor({ timeout: 120_000 });
    expect(starts.at(-1)).toBeGreaterThan(weights.length * 0.8);
    expect((await exportRun(page)).environment.models).toMatchObject([{ name, strategy: "batched" }]);

    await page.goto(address);
    await page.reload();
    await page.getByText("This browser has a copy of it.").waitFor();
    await page.getByRole("button", { name: "Your own weights…" }).click();
    await page.getByLabel("Quantisation").selectOption("q4f32_1");
    await page.getByLabel("Choose a folder…").setInputFiles(writeFolder(scratch("mine"), files));
    await page.getByText(`./mine:q4f32_1 ${hash} runs on the compiled model of practice:q4f32_1`).waitFor();
  },
);
