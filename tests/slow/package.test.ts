// The package as a user gets it: installed into an empty folder, away from the checkout and its node_modules.
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ALL } from "../support/all.ts";
import { ARC_FILES, HAS_ARC, MAIN_JOB } from "../support/command.ts";
import { mockServer } from "../support/mock-server.ts";
import { scratchFolder } from "../support/scratch.ts";
import { buildApp, openApp, serveApp } from "../support/vite-app.ts";

const scratch = scratchFolder();
const project = scratch("project");
const installed = join(project, "node_modules/winnow-eval");

// npm has put the checkout's programs on the PATH, and its own settings in the environment.
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|.*proxy|ca))|NODE_ENV$)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.endsWith("node_modules/.bin"))
    .join(":"),
  XDG_CACHE_HOME: scratch("cache"),
};
const npm = (cwd, ...args) => execFileSync("npm", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
/** `--no` refuses to fetch a package of that name, should the installed one be missing. */
const npx = (cwd, args, more = {}) =>
  spawnSync("npx", ["--no", "--", "winnow", ...args], { cwd, env: { ...env, ...more }, encoding: "utf8" });

function install(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  npm(folder, "install", "--no-audit", "--no-fund", "--prefer-offline", source);
}
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
const stateOf = (folder) => filesIn(folder).map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);

let untouched;
beforeAll(() => {
  npm(".", "pack", "--pack-destination", scratch(""));
  install(project, scratch(readdirSync(scratch("")).find((name) => name.endsWith(".tgz"))));
  untouched = stateOf(installed);
  execFileSync("chmod", ["-R", "a-w", installed]);
});
afterAll(() => void spawnSync("chmod", ["-R", "u+w", project]));

test("it holds the build alone, and depends on just what that imports", () => {
  const files = filesIn(installed);
  const wanted =
    /^(dist\/(node|page)\/|dist-types\/.*\.d\.ts$|docs\/.*\.(md|png)$|examples\/((methods|pick-passage)\/|[\w-]+\.csv$)|(bin\/winnow\.js|package\.json|((examples|tools)\/)?README\.md|CHANGELOG\.md|LICENSE)$)/;
  expect(files.filter((name) => !wanted.test(name))).toEqual([]);

  const imported = files
    .filter((name) => name.startsWith("dist/node/"))
    .flatMap((name) => [
      ...readFileSync(join(installed, name), "utf8").matchAll(/(?:^import (?:.* from )?|\bimport\()"([^.].*?)"/gm),
    ])
    .flatMap(([, name]) => (isBuiltin(name) ? [] : /^(@[^/]+\/)?[^/]+/.exec(name)[0]));
  const { dependencies } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  expect(Object.keys(dependencies).sort()).toEqual([...new Set(imported)].sort());
});

test("the library uses the page's engines and models, and has no copy of them", () => {
  const large = filesIn(installed).filter((name) => statSync(join(installed, name)).size > 1e6);
  expect(large.filter((name) => !name.startsWith("dist/page/"))).toEqual([]);
  const hashes = large.map((name) =>
    createHash("sha256")
      .update(readFileSync(join(installed, name)))
      .digest("hex"),
  );
  expect(new Set(hashes).size).toBe(large.length);
});

test("the page comes with the licences of what it bundles, in its workers too", () => {
  const notices = readFileSync(join(installed, "dist/page/licences.md"), "utf8");
  expect(notices).toMatch(/^## @mlc-ai\/web-llm [\d.]+ \(Apache-2\.0\)\s+Apache License/m);
  expect(notices).toMatch(/^## preact [\d.]+ \(MIT\)\s+The MIT License/m);
});

test("npx winnow run does the main job, and writes nothing into the package", () => {
  // The sample set stands in for ARC-Challenge where ../shared is missing.
  const files = Object.values(ARC_FILES);
  const job = HAS_ARC ? MAIN_JOB.map((part) => (files.includes(part) ? resolve(part) : part)) : ["--dataset", "sample"];
  const { status, stdout, stderr } = npx(project, ["run", ...job, "--limit", "3", "--out", "run.json"]);
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain("Building");
  expect(stdout).toMatch(/Standard[^]*EoT[^]*SEDE[^]*DEBIAS/);
  const run = JSON.parse(readFileSync(join(project, "run.json"), "utf8"));
  expect(run.arms.map(({ items }) => items.filter(({ outcome }) => outcome === "answered").length)).toEqual([
    3, 3, 3, 3,
  ]);
  expect(run.cost.computedTokens).toBeGreaterThan(0);
  expect(npx(project, ["verify", "run.json"]).status).toBe(0);
  expect(stateOf(installed)).toEqual(untouched);
});

test("npx winnow doctor reports the browser, the adapter and the self-check, or what is wrong", () => {
  const { status, stdout, stderr } = npx(project, ["doctor"]);
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/^ok +Browser +(Chrome|Edg) \d+, at /m);
  expect(stdout).toMatch(
    /^(ok +Adapter .* a real GPU|warning +Adapter .* a software GPU.*\n +Real models are very slow)/m,
  );
  expect(stdout).toMatch(/^ok +Self-check +practice: .* where 0\.02 is allowed/m);

  const broken = npx(project, ["doctor"], { WINNOW_BROWSER: process.execPath });
  expect(broken.status).toBe(1);
  expect(broken.stdout).toMatch(/^failed +Browser +Could not start .* Set WINNOW_BROWSER/m);
});

test("the library imports, and its types need nothing that is not installed", () => {
  const program = `import { METHODS, type RunFile, z } from "winnow-eval";
    // @ts-expect-error A type that had been lost would take anything.
    const status: RunFile["status"] = 1;
    // @ts-expect-error The same, for the browser's entry.
    const stage: import("winnow-eval/browser").ModelProgress["stage"] = "other";
    export const use = async ({ choose, evaluate, loadModel }: typeof import("winnow-eval/browser")) => {
      const model = await loadModel("practice");
      await evaluate({ model, questions: [] });
      const { answer }: { answer: number } = await choose({ model, question: "?", options: ["a"], method: "sede" });
      model.close();
    };
    console.log(z.string().parse(METHODS[0]?.name), status);`;
  writeFileSync(join(project, "use.ts"), program);
  const node = (...args) => spawnSync(process.execPath, args, { cwd: project, env, encoding: "utf8" });
  expect(node(resolve("node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext", "use.ts").stdout).toBe(
    "",
  );
  expect(node("use.js").stdout).toBe("standard 1\n");
});

test("the library reads a set, and runs and verifies a method file on a server's model", async () => {
  const { url: endpoint } = await mockServer();
  const program = `import { readFileSync } from "node:fs";
    import { connectServer, evaluate, readQuestions, verifyRun } from "winnow-eval";
    const source = readFileSync("node_modules/winnow-eval/examples/methods/run-off.js", "utf8");
    const model = await connectServer({ endpoint: "${endpoint}", model: "big" });
    const questions = await readQuestions("sample");
    const run = await evaluate({ model, questions, methods: [{ name: "run-off", source }], shots: 0, limit: 3 });
    console.log(JSON.stringify([run.arms[0].outcomes, (await verifyRun(run)).problems]));`;
  writeFileSync(join(project, "serve.js"), program);
  const { stdout } = await promisify(execFile)(process.execPath, ["serve.js"], { cwd: project, env });
  expect(JSON.parse(stdout)).toEqual([{ answered: 3 }, []]);
});

describe("the example app", () => {
  const options = { cwd: project, env };
  const read = (name) => readFileSync(join(project, "pick-passage", name), "utf8");
  beforeAll(() => cpSync(join(installed, "examples/pick-passage"), join(project, "pick-passage"), { recursive: true }));

  /** The toy model cannot read the passages, but it has the same weights in both engines, which must then agree. */
  async function expectBothEnginesToAnswer(address) {
    const page = await openApp(address);
    const shown = [];
    for (const model of ["practice", "practice:gguf"]) {
      await page.reload();
      await page.getByLabel("Model").fill(model);
      await page.getByRole("button", { name: "Ask" }).click();
      await page.locator("button:enabled").waitFor();
      const status = await page.getByRole("status").innerText();
      expect(status).toMatch(/^Passage \d+ of 30, with confidence [01]\.\d\d:$/);
      const passage = await page.getByRole("blockquote").innerText();
      expect(passage).toBe(read("passages.txt").split("\n")[/\d+/.exec(status)[0] - 1]);
      shown.push(passage);
    }
    expect(shown[1]).toBe(shown[0]);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  }

  test("has under 60 lines, and answers when it is built for a base path", async () => {
    expect(["index.html", "main.js", "vite.config.js"].map(read).join("").split("\n").length).toBeLessThan(60);
    const args = ["pick-passage", "--base", "/apps/help/"];
    await buildApp(args, options);
    await expectBothEnginesToAnswer(await serveApp(["preview", ...args], options));
  });

  test("answers in vite dev", async () => {
    await expectBothEnginesToAnswer(await serveApp(["dev", "pick-passage"], options));
  });
});

describe("loadModel, in an app with no Vite configuration", () => {
  const options = { cwd: project, env };
  const FLOWER = { question: "Which of these is a flower?", options: ["iron", "horse", "carnation", "potato"] };
  let printed;
  beforeAll(async () => {
    const script = 'import * as winnow from "winnow-eval/browser"; Object.assign(window, { winnow });';
    writeFileSync(join(project, "index.html"), `<input type="file"><script type="module">${script}</script>`);
    cpSync("public/models/practice/practice.gguf", join(project, "public/mine.gguf"));
    printed = await buildApp(["--base", "./"], options);
  });
  async function open(browser?) {
    const page = await openApp(await serveApp(["preview"], options), browser);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    return page;
  }

  test("the bundler finds nothing of Node's, and no missing file", () => {
    expect(printed).toContain("built in");
    expect(printed).not.toMatch(/node:|undici|doesn't exist/);
  });

  test.each(["practice", "practice:gguf"])("%s chooses, evaluates, takes turns, stops and closes", async (name) => {
    const page = await open();
    const questions = readFileSync("public/datasets/practice/questions.jsonl", "utf8")
      .split("\n")
      .slice(0, 6)
      .map((line) => JSON.parse(line));
    const seen = await page.evaluate(
      async ({ name, questions, FLOWER }) => {
        const { choose, evaluate, loadModel, verifyRun } = window.winnow;
        const failure = (call) => call.catch(({ name, message, outcome }) => ({ name, message, outcome }));
        const progress = [];
        const model = await loadModel(name, { context: 512, onProgress: (event) => progress.push(event) });
        const flower = await choose({ model, ...FLOWER, method: "sede" });

        const ask = ({ stem, options }) => choose({ model, question: stem, options, method: "debias" });
        const alone = [];
        for (const question of questions) alone.push(await ask(question));
        // The first of these is stopped while the engine computes it, and the second while it waits.
        const stoppedCalls = [300, 150].map((ms) => {
          const options = Array.from({ length: 600 }, (_, index) => `apple ${index}`);
          return failure(choose({ model, ...FLOWER, options, method: "sede", signal: AbortSignal.timeout(ms) }));
        });
        const together = await Promise.all(questions.map(ask));
        const stopped = await Promise.all(stoppedCalls);

        const tooLong = await failure(choose({ model, ...FLOWER, question: "apple ".repeat(600) }));
        const run = await evaluate({ model, questions, methods: ["standard", "eot"], shots: 0, timed: true });
        const underWay = failure(ask(questions[5]));
        model.close();
        const closed = [await underWay, await failure(ask(questions[0]))];
        return { progress, flower, alone, together, stopped, tooLong, run, verified: await verifyRun(run), closed };
      },
      { name, questions, FLOWER },
    );
    const stages = [...new Set(seen.progress.map(({ stage }) => stage))];
    expect(stages).toEqual(["downloading", "loading", "checking"]);
    const { size } = statSync(`public/models/practice/${name === "practice" ? "model.safetensors" : "practice.gguf"}`);
    expect(seen.progress.findLast(({ bytes }) => bytes)).toMatchObject({ bytes: size, total: size });
    expect(seen.flower).toMatchObject({ answer: 2, steps: { length: 3 } });
    expect(seen.together).toMatchObject(
      seen.alone.map(({ answer, runnerUp, confidence }) => ({
        answer,
        runnerUp,
        confidence: expect.closeTo(confidence, 3),
      })),
    );
    expect(seen.stopped).toMatchObject([{ name: "TimeoutError" }, { name: "TimeoutError" }]);
    expect(seen.tooLong).toMatchObject({ outcome: "too-long", message: expect.stringContaining("context holds 512") });
    expect(seen.tooLong.message).not.toContain("--");
    expect(seen.run.arms).toMatchObject(Array(2).fill({ model: name, outcomes: { answered: 6 } }));
    expect(seen.verified.problems).toEqual([]);
    expect(seen.closed).toMatchObject(Array(2).fill({ message: `The model ${name} has been closed.` }));
    await expect.poll(() => page.workers()).toEqual([]);
  });

  test.runIf(ALL)("it takes a folder, and quantises a built-in model", async () => {
    const page = await open();
    await page.locator("input").evaluate((input) => (input.webkitdirectory = true));
    const folder = scratch("my-model");
    for (const name of ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"])
      cpSync(join("public/models/practice", name), join(folder, name));
    await page.locator("input").setInputFiles(folder);
    const answers = await page.evaluate(async (FLOWER) => {
      const answers = {};
      for (const source of [document.querySelector("input").files, "practice:q4f32_1"]) {
        const model = await window.winnow.loadModel(source);
        answers[model.nameInResults] = (await window.winnow.choose({ model, ...FLOWER })).answer;
        model.close();
      }
      return answers;
    }, FLOWER);
    expect(answers).toEqual({ "./my-model": 2, "practice:q4f32_1": 2 });
  });

  test("without WebGPU it runs a GGUF file or address, and says why anything else fails", async () => {
    const page = await open({ webGpu: false });
    await page.locator("input").setInputFiles("public/models/practice/practice.gguf");
    const outcomes = await page.evaluate(async (FLOWER) => {
      const { choose, InputError, loadModel } = window.winnow;
      async function attempt(...args) {
        try {
          const model = await loadModel(...args);
          return (await choose({ model, ...FLOWER }).finally(model.close)).answer;
        } catch (error) {
          return `${error instanceof InputError ? "input" : error.name}: ${error.message}`;
        }
      }
      const controller = new AbortController();
      const [file] = document.querySelector("input").files;
      return [
        await attempt("./mine.gguf", { signal: controller.signal, onProgress: () => controller.abort() }),
        await attempt("./mine.gguf"),
        ...(await Promise.all([attempt(file), attempt([file])])),
        await attempt("smollm2-360m"),
        await attempt("smolm2-360m"),
        await attempt(new File(["text"], "notes.txt")),
        await attempt(new File(["text"], "broken.gguf")),
        await attempt({ model: "practice" }),
        await attempt("practice:gguf", { context: "long" }),
      ];
    }, FLOWER);
    expect(outcomes).toEqual([
      expect.stringMatching(/^AbortError/),
      2,
      2,
      2,
      expect.stringMatching(/smollm2-360m needs WebGPU\. .*"HuggingFaceTB\/SmolLM2-360M-Instruct-GGUF:Q8_0"/),
      expect.stringMatching(/^input: Unknown model .* Did you mean "smollm2-360m"/),
      expect.stringMatching(/^input: notes\.txt is not a GGUF file/),
      expect.stringMatching(/^input: The model \.\/broken\.gguf cannot be used/),
      expect.stringMatching(/^input: loadModel needs a model's name/),
      expect.stringMatching(/^input: loadModel\.context must be/),
    ]);
    await expect.poll(() => page.workers()).toEqual([]);
  });
});

test("npx winnow serves the page and the built-in model", async () => {
  const server = spawn("npx", ["--no", "--", "winnow", "--port", "0"], { cwd: project, env, detached: true });
  // npx passes no signal on, so its whole group is ended.
  onTestFinished(() => void process.kill(-server.pid));
  const [address] = /http\S+/.exec(await once(server.stdout, "data"));
  expect(await (await fetch(address)).text()).toContain("<title>Winnow");
  expect(WebAssembly.validate(await (await fetch(`${address}models/practice/library.wasm`)).arrayBuffer())).toBe(true);
});

// It installs every development dependency and builds from nothing, which takes a minute.
test.runIf(ALL)("the last commit installs from its git URL", () => {
  const other = scratch("from-git");
  install(other, `git+${pathToFileURL(".")}`);
  expect(filesIn(join(other, "node_modules/winnow-eval"))).toEqual(
    expect.arrayContaining([
      "dist-types/src/index.d.ts",
      "dist/page/driver.html",
      "dist/page/models/practice/library.wasm",
    ]),
  );
  const { status, stdout, stderr } = npx(other, ["data", "practice"]);
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain("Building");
  expect(stdout.trim().split("\n")).toHaveLength(216);
});
