import { readFileSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { openHeadless } from "../../src/cli/browser/headless.ts";
import { ALL } from "../support/all.ts";
import { QUICK, runnerIn, start, winnow } from "../support/command.ts";
import { practiceFile } from "../support/faults.ts";
import { safetensorsFolder, writeFolder } from "../support/own-models.ts";
import { distanceBetween, expectAtMost } from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
// The tests that only the full suite has need real weights in storage.
const engine = ALL ? "webllm" : "scripted";
const run = runnerIn(scratch, engine);
/** Long enough to be interrupted. */
const JOB = ["--shots", "1", "--limit", ALL ? "40" : "all"];
const OFFICIAL = "Qwen2.5-0.5B-Instruct-q4f32_1-MLC";
// A terminal is told of every answer, and a log only now and then.
const AS_TERMINAL =
  "--import=data:text/javascript,Object.assign(process.stderr,{isTTY:true,columns:80,cursorTo(){},clearLine(){}})";

const fileAt = (path) => JSON.parse(readFileSync(path, "utf8"));
const clean = (profile, ...flags) => winnow(["clean", "--profile", profile, ...flags]);

let undisturbed;
beforeAll(async () => {
  await start(["run", ...JOB, "--profile", scratch("calm"), "--out", scratch("calm.json")], { engine }).ended;
  undisturbed = fileAt(scratch("calm.json"));
});

async function expectToGoOn(what, profile, cut) {
  const { run: resumed } = await run([...JOB, "--profile", profile]);
  expect(resumed).toMatchObject({ id: cut.id, status: "finished", comparisons: undisturbed.comparisons });
  expectAtMost(`${what}, from the undisturbed probabilities`, distanceBetween(resumed, undisturbed), 0.001);
  expect(resumed.cost.computedTokens).toBeLessThan(undisturbed.cost.computedTokens);
}

test("goes on from a Ctrl-C in mid-run to the undisturbed result, and clean then empties the profile", async () => {
  const [profile, out] = [scratch("interrupted"), scratch("interrupted.json")];
  const { child, output, ended } = start(["run", ...JOB, "--profile", profile, "--out", out], {
    engine,
    env: { NODE_OPTIONS: AS_TERMINAL },
  });
  onTestFinished(() => void child.kill());
  await expect.poll(() => output.stderr, { timeout: 120_000 }).toMatch(/\b[1-9]\d* calls so far/);
  child.kill("SIGINT");
  expect((await ended).code).toBe(1);
  expect(fileAt(out).status).toBe("stopped");

  expect((await clean(profile)).stdout).toMatch(/1 run, [1-9]\d* cached answers/);
  await expectToGoOn("Ctrl-C", profile, fileAt(out));
  expect((await clean(profile, "--answers", "--runs")).stdout).toMatch(/0 runs, 0 cached answers/);
});

test.runIf(ALL)("on full storage it writes what it has, says why, and goes on once there is room", async () => {
  const [profile, out] = [scratch("full"), scratch("full.json")];
  // Chromium goes by the room that it saw when the database opened, so the model has to be there by then.
  await run([...QUICK, "--profile", profile]);
  const model = ["library.wasm", "model.safetensors"].reduce((bytes, file) => bytes + practiceFile(file).length, 0);
  // One site may use three quarters of the pool.
  const pool = Math.round((model + 600_000) / 0.75);
  const env = { WINNOW_BROWSER_FLAGS: `--enable-features=StorageQuotaSettings:PoolSizeBytes/${pool}` };

  const { code, stderr } = await winnow(["run", ...JOB, "--profile", profile, "--out", out], { engine, env });
  expect(code).toBe(1);
  expect(stderr).toMatch(/storage for Winnow is full.*run the same command/);
  expect(fileAt(out).status).toBe("stopped");
  console.log(`full after ${fileAt(out).cost.calls} of ${undisturbed.cost.calls} calls`);
  expect(fileAt(out).cost.calls).toBeGreaterThan(0);
  expect(await winnow(["verify", out])).toMatchObject({ code: 0 });
  await expectToGoOn("the command on a full quota", profile, fileAt(out));
});

test.runIf(ALL)("clean deletes the models named, a folder's by its path, and says when one is not there", async () => {
  const profile = scratch("models");
  const folder = writeFolder(scratch("mine"), safetensorsFolder());
  const { run: own } = await run([...QUICK, "--model", folder, "--profile", profile]);
  const fetch = async (url) => new Response(practiceFile(url));
  const headless = await openHeadless({ page: "dist/page", profile, fetch, onProgress() {} });
  await headless.run({ ...own.experiment, models: [OFFICIAL] }, [], {}).finally(() => headless.close());
  const modelsIn = ({ stdout }) => stdout.match(/^\S+(?= {2})/gm) ?? [];

  const mistyped = await clean(profile, "--model", "./yours");
  expect(mistyped.stderr).toContain("held no weights of ./yours");
  expect(modelsIn(mistyped).sort()).toEqual(["./mine", OFFICIAL]);
  expect(modelsIn(await clean(profile, "--model", folder))).toEqual([OFFICIAL]);
  const emptied = await clean(profile, "--model", OFFICIAL);
  expect(emptied).toMatchObject({ code: 0, stderr: "" });
  expect(emptied.stdout).toMatch(/2 runs, [1-9]\d* cached answers and 0 downloaded models/);
});
