import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openHeadless } from "../../src/cli/browser/headless.ts";
import { locateModels } from "../../src/cli/inputs/locate-models.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { ALL } from "../support/all.ts";
import {
  mlcConfigOf,
  mlcFolder,
  practiceTensors,
  RANDOM,
  safetensorsFolder,
  writeFolder,
} from "../support/own-models.ts";
import { confirmDeletion, expectAccessible, servedPage } from "../support/page.ts";
import { RANDOM_MODEL } from "../support/random-model.ts";
import { distanceBetween, distanceFromTransformers, expectAtMost, experimentOf } from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const ID = "someone/fine-tune";
const COMMIT = "c0ffee".padEnd(40, "0");
const ADDRESS = "https://models.example/fine-tune/";

const scratch = scratchFolder();
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const folder = writeFolder(scratch("checkpoint"), safetensorsFolder(["F16", "F32", "BF16", "F64"]));
const onHub = { ...mlcFolder(), "library.wasm": "not to be run" };
let atAddress = mlcFolder();
const requested = [];

/** Hugging Face, GitHub and the user's own host. Of the official models, only RANDOM_MODEL has the random one's shape. */
async function publishers(url) {
  requested.push(url);
  const file = url.split("/").at(-1);
  if (url.endsWith(".wasm")) return new Response(readFileSync(`${RANDOM}/library.wasm`));
  if (url.includes("/configs/")) {
    return Response.json(mlcConfigOf(url.includes(RANDOM_MODEL.replace("-MLC", "")) ? {} : { head_dim: 64 }));
  }
  if (url.endsWith(`${ID}/revision/main`)) return Response.json({ sha: COMMIT });
  if (url.endsWith(`${ID}/tree/${COMMIT}`)) {
    const lfs = (bytes) => ({ oid: sha256(bytes), size: bytes.length });
    return Response.json(
      Object.entries(onHub).map(([path, bytes]) => ({ path, ...(/bin$/.test(path) && { lfs: lfs(bytes) }) })),
    );
  }
  const content = (url.startsWith(ADDRESS) ? atAddress : onHub)[file];
  return content ? new Response(content, { headers: { ETag: sha256(content) } }) : new Response(null, { status: 404 });
}

let headless;
let folderName;
beforeAll(async () => {
  const { experiment, customModels } = await locateModels(parseExperiment({ models: [folder, ID, ADDRESS] }), ".");
  folderName = experiment.models[0].name;
  const options = { page: "dist/page", profile: scratch("profile"), fetch: publishers, customModels, onProgress() {} };
  headless = await openHeadless(options);
});
afterAll(() => headless?.close());

const small = (reference, model) => ({
  ...experimentOf(reference, "plain"),
  models: [model],
  methods: ["standard"],
  limit: 1,
});
const planOf = async (model) => (await headless.estimate(small("random", model), [], {})).models[0];
const weightsAt = (start) => requested.filter((url) => url.startsWith(start) && url.endsWith(".bin"));

async function run(reference, model) {
  const record = await headless.run(small(reference, model), [], { withPrompts: true });
  expect(record.error ?? record.status).toBe("finished");
  await headless.save(record.id, scratch("run.json"));
  return JSON.parse(readFileSync(scratch("run.json"), "utf8"));
}

test("a folder of sharded safetensors in four float types agrees with transformers, and new weights get new answers", async () => {
  const first = await run("practice", folderName);
  expectAtMost("own safetensors, from transformers", distanceFromTransformers(first, "practice"), 0.005);
  expect(first.experiment.models).toEqual([{ name: "./checkpoint", pin: expect.stringMatching(/^[0-9a-f]{64}$/) }]);
  expect(JSON.stringify(first)).not.toContain(scratch(""));
  expect(first.warnings).toContainEqual(expect.stringMatching(/checkpoint .* runs on the compiled model of practice/));
  expect(first.warnings.join()).not.toMatch(/could not mend/);

  // The files keep their names and sizes.
  const retrained = practiceTensors();
  retrained.find(({ name }) => name === "model.norm.weight").values.fill(0.25);
  writeFolder(folder, safetensorsFolder(["F16", "F32", "BF16", "F64"], retrained));
  // The browser still has the old weights, which the folder no longer holds.
  await expect(planOf(first.experiment.models[0])).rejects.toThrow(/checkpoint has changed since/);
  const second = await run("practice", folderName);
  expect(second.experiment.models[0].pin).not.toBe(first.experiment.models[0].pin);
  expect(second.cost.computedTokens).toBe(first.cost.computedTokens);
  expect(distanceBetween(first, second)).toBeGreaterThan(0.1);

  rmSync(folder, { recursive: true });
  expect(await planOf(second.experiment.models[0])).toMatchObject({ toDownload: 0 });
});

test.runIf(ALL)(
  "an MLC model on Hugging Face is planned without its weights, and runs on the official library that fits",
  async () => {
    expect(await planOf(ID)).toMatchObject({ toDownload: onHub["params_shard_0.bin"].length });
    expect(weightsAt("")).toEqual([]);

    const result = await run("random", ID);
    expectAtMost("own MLC weights, from transformers", distanceFromTransformers(result, "random"), 0.005);
    expect(result.warnings.join()).toContain(`commit ${COMMIT}) runs on the compiled model of ${RANDOM_MODEL}.`);
    expect(weightsAt("")).toEqual([`https://huggingface.co/${ID}/resolve/${COMMIT}/params_shard_0.bin`]);
    expect(requested.filter((url) => url.endsWith(".wasm"))).toEqual([
      expect.stringMatching(/mlc-ai\/binary-mlc-llm-libs\/.*SmolLM2-360M-Instruct-q0f32/),
    ]);

    // The same content has the same pin anywhere, until one byte of it changes.
    const { pin } = result.experiment.models[0];
    await expect(planOf({ name: ADDRESS, pin: "0" })).rejects.toThrow(`now ${pin.slice(0, 12)})`);
    await planOf(ADDRESS);
    const downloaded = weightsAt(ADDRESS).length;
    await planOf(ADDRESS);
    // The one request more is for its headers.
    expect(weightsAt(ADDRESS)).toHaveLength(downloaded + 1);
    atAddress["params_shard_0.bin"][5000] ^= 1;
    const now = await planOf({ name: ADDRESS, pin: "0" }).catch(({ message }) => /now (\w+)/.exec(message)[1]);
    expect(now).toMatch(/^\w{12}$/);
    expect(now).not.toBe(pin.slice(0, 12));

    atAddress = mlcFolder(mlcConfigOf({ position_embedding_base: 500000 }));
    await expect(planOf(ADDRESS)).rejects.toThrow(/rope_theta is 500000, not 10000\./);
  },
);

const visit = servedPage();

test("the page takes a folder or an address, says why a model does not fit, and keeps and deletes the others", async () => {
  await headless.close();
  const page = await visit();
  await page.getByRole("button", { name: "Your own weights…" }).click();
  const picker = page.getByLabel("Choose a folder…");
  await picker.setInputFiles(writeFolder(scratch("gpt2"), { "config.json": '{ "model_type": "gpt2" }' }));
  await page
    .getByRole("alert")
    .getByText(/Its architecture is gpt2.*on a server/s)
    .waitFor();
  await expectAccessible(page);

  const files = safetensorsFolder();
  const host = createServer(({ url }, response) => {
    const file = files[url.slice(1)];
    response.writeHead(file ? 200 : 404, { "Access-Control-Allow-Origin": "*" }).end(file);
  });
  await once(host.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void host.close());
  const address = `http://localhost:${host.address().port}/`;
  await page.getByLabel("A model on Hugging Face").fill(address);
  await page.getByRole("button", { name: "Load the model" }).click();
  const [hash] = /\(content hash \w+\)/.exec(await page.getByText(`${address} (content hash`).textContent());

  await picker.setInputFiles(writeFolder(scratch("mine"), files));
  await page.getByText(`./mine ${hash} runs on the compiled model of practice`).waitFor();
  expect(await page.getByRole("combobox", { name: "Model", exact: true }).inputValue()).toBe("./mine");
  await page.getByRole("list", { name: "The plan" }).waitFor();

  await page.reload();
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  for (const name of ["./mine", address]) {
    await page.getByRole("button", { name: `Delete ${name}` }).click();
    await confirmDeletion(page);
  }
  await page.getByRole("region", { name: "Downloaded models" }).getByText("None yet.").waitFor();
  const kept = await page.evaluate(async () =>
    (await (await caches.open("webllm/model")).keys()).map(({ url }) => url),
  );
  expect(kept.filter((url) => url.includes("own-models"))).toEqual([]);
});
