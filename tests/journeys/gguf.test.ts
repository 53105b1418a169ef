// GGUF models from end to end: in the command, and in a page with no WebGPU.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { BUILDS } from "../support/builds.ts";
import { QUICK, runnerIn, start, winnow } from "../support/command.ts";
import { killBrowserOf } from "../support/faults.ts";
import { PRACTICE_FILE, publishRepository } from "../support/gguf.ts";
import { confirmDeletion, expectAccessible, exportRun, servedPage } from "../support/page.ts";
import { publishers } from "../support/publishers.ts";
import { scratchFolder } from "../support/scratch.ts";

const PRACTICE = readFileSync(PRACTICE_FILE);
const NO_WEBGPU = ["--disable-gpu"];
const ON_PRACTICE = [...QUICK, "--dataset", "practice"];
const hashOf = (bytes) => createHash("sha256").update(bytes).digest("hex");
const scratch = scratchFolder();
const run = runnerIn(scratch);
const mirror = await publishers();
const clean = (...flags) => winnow(["clean", "--profile", scratch("profile"), ...flags]);

describe("the command", () => {
  test("runs a file, pins it by its hash, leaves its path out, and keeps a copy", async () => {
    mkdirSync(scratch("secret folder"));
    const path = scratch("secret folder/my töy.gguf", PRACTICE);
    const first = await run([...ON_PRACTICE, "--model", path]);
    expect(first.code, first.stderr).toBe(0);
    expect(first.run.experiment.models).toEqual([{ name: "./my töy.gguf", pin: hashOf(PRACTICE) }]);
    expect(JSON.stringify(first.run)).not.toContain("secret");

    renameSync(path, scratch("moved.gguf"));
    const again = await run([first.out]);
    expect(again.run?.arms[0].items, again.stderr).toEqual(first.run.arms[0].items);
    expect((await run([...ON_PRACTICE, "--model", path])).stderr).toMatch(/There is no file .*my töy.gguf/);
    expect((await clean()).stdout).toMatch(/^\.\/my töy.gguf {2}1 MB$/m);
    expect((await clean("--model", path)).stdout).toMatch(/0 downloaded models/);
  });

  test("finds a tag's file in a repository, and resumes its download after a kill", async () => {
    // llama.cpp ignores what follows the last tensor.
    const large = Buffer.concat([PRACTICE, Buffer.alloc(80e6, 1)]);
    const others = Object.fromEntries(
      ["toy-Q4_0_4_4.gguf", "mmproj-Q4_0.gguf", "toy-BF16.gguf"].map((name) => [name, Buffer.from(name)]),
    );
    const file = `${publishRepository(mirror, "me/Toy-GGUF", { ...others, "toy-Q4_0.gguf": large })}toy-Q4_0.gguf`;
    const flags = (tag) => [...ON_PRACTICE, "--model", `me/Toy-GGUF:${tag}`];
    expect((await run(flags("F16"), mirror)).stderr).toMatch(/has no F16 file. It has BF16, Q4_0, Q4_0_4_4\./);

    // The first request reads only the header.
    let [requests, isStalled] = [0, false];
    mirror.files.set(file, (response) => {
      const isDownload = ++requests === 2;
      response.write(large.subarray(0, 75e6), () => (isStalled ||= isDownload));
    });
    const killed = start(["run", "--profile", scratch("profile"), ...flags("q4_0")], mirror);
    await vi.waitUntil(() => isStalled, { timeout: 60_000 });
    await new Promise((resolve) => setTimeout(resolve, 2000));
    killed.child.kill("SIGKILL");
    await killBrowserOf(scratch("profile"));

    const ranges = [];
    mirror.files.set(file, (response) => {
      const from = Number(/\d+/.exec(response.req.headers.range ?? "0")[0]);
      ranges.push(from);
      response.writeHead(from > 0 ? 206 : 200).end(large.subarray(from));
    });
    const resumed = await run(flags("q4_0"), mirror);
    expect(resumed.run?.experiment.models[0].pin, resumed.stderr).toBe(hashOf(large));
    expect(ranges).toHaveLength(1);
    expect(ranges[0]).toBeGreaterThan(30e6);

    publishRepository(mirror, "me/Toy-GGUF", { "toy-Q4_0.gguf": PRACTICE });
    expect((await run([resumed.out], mirror)).code).toBe(0);
    await clean("--model", "me/Toy-GGUF:q4_0");
    expect((await run([resumed.out], mirror)).stderr).toMatch(/has changed since this experiment was pinned/);
  });

  test("refuses a download that is not the file that the repository lists", async () => {
    const folder = publishRepository(mirror, "bartowski/SmolLM2-135M-Instruct-GGUF", {
      "SmolLM2-135M-Instruct-Q8_0.gguf": PRACTICE,
    });
    const flags = [...ON_PRACTICE, "--model", "bartowski/SmolLM2-135M-Instruct-GGUF:Q8_0"];
    mirror.files.set(`${folder}SmolLM2-135M-Instruct-Q8_0.gguf`, Buffer.from(PRACTICE).fill(0, 500_000, 500_100));
    expect((await run(flags, mirror)).stderr).toMatch(/changed while it was being read, or arrived damaged/);
    mirror.files.set(`${folder}SmolLM2-135M-Instruct-Q8_0.gguf`, PRACTICE);
    expect((await run(flags, mirror)).code).toBe(0);
  });

  test("resumes a killed run to the same result", async () => {
    const flags = ["--model", "practice:gguf", "--limit", "100", "--seed", "3", "--methods", "standard,sede"];
    const killed = start(["run", "--profile", scratch("killed"), ...flags]);
    await vi.waitUntil(() => /^0 of 200 answers/m.test(killed.output.stderr), { timeout: 60_000, interval: 10 });
    await new Promise((resolve) => setTimeout(resolve, 1500));
    killed.child.kill("SIGKILL");
    await killBrowserOf(scratch("killed"));
    expect((await killed.ended).stdout).toBe("");

    const [resumed, whole] = [await run([...flags, "--profile", scratch("killed")]), await run(flags)];
    expect(resumed.run.cost.computedTokens).toBeLessThan(whole.run.cost.computedTokens);
    const decisions = ({ arms }) =>
      arms.map(({ items }) =>
        items.map(({ answer, steps }) => [answer, steps.map(({ probabilities }) => probabilities)]),
      );
    expect(decisions(resumed.run)).toEqual(decisions(whole.run));
  });
});

describe("a page with no WebGPU", () => {
  const visit = servedPage();
  const button = (page, name) => page.getByRole("button", { name, exact: true });

  test("offers only what it can run, and finishes the quick comparison", async () => {
    const page = await visit(NO_WEBGPU);
    await page.getByText("Winnow can run GGUF models on your processor").waitFor();
    expect(
      await page.getByRole("combobox", { name: "Model", exact: true }).locator("option").allTextContents(),
    ).toEqual(
      ["Practice (a toy)", "SmolLM2 135M", "SmolLM2 360M", "SmolLM2 1.7B"].map((title) =>
        expect.stringContaining(`${title}, GGUF`),
      ),
    );
    await expectAccessible(page);
    await page.getByText("Check-up: 216 questions").waitFor();
    await button(page, "Start").click();
    await page.getByText("Run finished").waitFor();
    const file = await exportRun(page);
    expect(file.arms.map(({ outcomes }) => outcomes)).toEqual(Array(4).fill({ answered: 40 }));
    expect(file.arms[0].accuracy).toBeGreaterThan(0.5);
    expect((await verifyRun(file)).problems).toEqual([]);
  });

  test("takes a dropped file, keeps it over a reload, and deletes it", async () => {
    const page = await visit(NO_WEBGPU);
    await page.getByText("Check-up: 216 questions").waitFor();
    await page.evaluate((base64) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], "toy.gguf"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, PRACTICE.toString("base64"));
    await page.getByText("This browser has a copy of it.").waitFor();
    await page.reload();
    await page.getByLabel("Questions to ask").fill("2");
    await page.getByText("Check-up: 80 questions").waitFor();
    await button(page, "Start").click();
    await page.getByText("Run finished").waitFor();
    expect((await exportRun(page)).experiment.models).toEqual([{ name: "./toy.gguf", pin: hashOf(PRACTICE) }]);

    await page.getByRole("link", { name: "New run" }).click();
    await button(page, "Delete it").click();
    await confirmDeletion(page);
    await page.getByText("./toy.gguf is not in this browser. Load it, or choose its file.").waitFor();
    const keys = await page.evaluate(async () =>
      (await (await caches.open("winnow/gguf")).keys()).map(({ url }) => url),
    );
    // The estimate has left the practice model's record.
    expect(keys.filter((url) => !url.includes("practice"))).toEqual([]);
  });

  test.runIf(ALL)("runs llama.cpp's build for Safari if it lacks a feature that the usual one needs", async () => {
    const page = await visit(NO_WEBGPU);
    await page.context().route(/evaluator-.*\.js$/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `delete WebAssembly.Suspending;${await response.text()}` });
    });
    const sizes = [];
    page.context().on("request", (request) => {
      const [path] = /\/assets\/wllama-.*\.wasm$/.exec(request.url()) ?? [];
      if (path) sizes.push(statSync(`${BUILDS.scripted}/page${path}`).size);
    });
    await page.getByLabel("Questions to ask").fill("2");
    await page.getByText("Check-up: 216 questions").waitFor();
    await button(page, "Start").click();
    await page.getByText("Run finished").waitFor();
    // The build adds a few kilobytes to it. The usual one is 8 MB smaller.
    const { size } = statSync("node_modules/@wllama/wllama-compat/wasm/wllama.wasm");
    expect(sizes).toEqual([expect.closeTo(size, -5)]);
  });

  test("replicates a link that was made with WebLLM, as another engine", async () => {
    const page = await visit(NO_WEBGPU);
    await page.goto(new URL(/#\S+/.exec(readFileSync("tests/fixtures/link-v1.txt", "utf8"))[0], page.url()).href);
    await page.getByText("The nearest that this browser can run is practice:gguf.").waitFor();
    await button(page, "Replicate").click();
    await page.getByText("Run finished").waitFor();
    await page.getByText("Engine: WebLLM in the link, llama.cpp here").waitFor();
  });
});
