import { readFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { getModelEntry } from "../../../src/engines/catalogue/catalogue.ts";
import { WEBLLM_CACHES, webLLMFolder } from "../../../src/engines/files/cache-names.ts";
import { openCustomModel } from "../../../src/engines/webllm/custom-models/open.ts";
import { deleteStoredModel, listStoredModels } from "../../../src/engines/webllm/downloads/stored-models.ts";
import { memoryCaches } from "../../support/memory-caches.ts";
import { practiceTensors, safetensorsFolder } from "../../support/own-models.ts";

const site = { base: "http://page.test/", relay: null };
let storage;
beforeEach(() => {
  storage = memoryCaches();
  vi.stubGlobal("fetch", async (url) => new Response(readFileSync(`public/${url.slice(site.base.length)}`)));
});

const open = (name, { tensors, ...more } = {}) => {
  const files = Object.entries(safetensorsFolder(["BF16"], tensors)).map(([file, bytes]) => new File([bytes], file));
  return openCustomModel(name, null, { site, files, ...more });
};
const listed = () => listStoredModels(site);
const ownFiles = () => [...storage.entries.keys()].filter((key) => key.includes("own-models")).sort();

test("a built-in model's download is not listed for its quantised forms too", async () => {
  const manifest = `${webLLMFolder(await getModelEntry("smollm2-135m"), site)}tensor-cache.json`;
  const cache = await caches.open(WEBLLM_CACHES.model);
  await cache.put(manifest, new Response(readFileSync("public/models/smollm2-135m/tensor-cache.json")));
  expect(await listed()).toMatchObject([{ name: "smollm2-135m" }]);
});

test("deleting a model frees its weights, though its quantised form stays", async () => {
  await open("./mine:q4f32_1");
  const alone = ownFiles();
  await open("./mine");
  await deleteStoredModel("./mine", site);
  expect(ownFiles()).toEqual(alone);
});

test("a chosen folder whose quantising was cut off is listed, outlasts other changes, and resumes", async () => {
  const cutOff = (bytes, total) => {
    if (bytes > total * 0.9) throw new Error("closed");
  };
  await expect(open("./mine:q4f32_1", { onProgress: cutOff })).rejects.toThrow("closed");
  await open("./other");
  const [part] = await listed();
  expect(part.name).toBe("./mine:q4f32_1");
  expect(part.bytes).toBeLessThan(part.total);

  const reached = [];
  await open("./mine:q4f32_1", { onProgress: (bytes, total) => total && reached.push(bytes / total) });
  expect(reached[0]).toBeGreaterThan(0.8);
});

test("a chosen folder with a NaN leaves nothing", async () => {
  const tensors = practiceTensors();
  tensors.at(-1).values[0] = NaN;
  await expect(open("./mine:q4f32_1", { tensors })).rejects.toThrow("NaN");
  expect([await listed(), ownFiles()]).toEqual([[], []]);
});
