import { expect, test } from "vitest";
import { getModelEntry } from "../../../../src/engines/catalogue/catalogue.ts";
import { storeFile } from "../../../../src/engines/files/model-folder.ts";
import { describeCustomModel } from "../../../../src/engines/webllm/custom-models/describe.ts";
import { resolveContext } from "../../../../src/engines/webllm/formats/context-limit.ts";
import { memoryCaches } from "../../../support/memory-caches.ts";
import { jsonAt, mlcConfigOf, mlcFolder, PRACTICE, safetensorsFolder } from "../../../support/own-models.ts";

const WANTED = 10_000;
const windows = (context, window) => ({ context_window_size: context, sliding_window_size: window });

test.each([
  [4096, "OpenHermes-2.5-Mistral-7B-q4f16_1-MLC", windows(-1, 4096)],
  [4096, "Mistral-7B-Instruct-v0.2-q4f16_1-MLC", windows(-1, 1024)],
  [4096, "Phi-3.5-mini-instruct-q4f16_1-MLC", windows(131_072, -1)],
  [2047, "Phi-3-mini-4k-instruct-q4f16_1-MLC", windows(4096, -1)],
  [8192, "gemma3-1b-it-q4f16_1-MLC", windows(8192, 512)],
  [WANTED, "Llama-3.2-1B-Instruct-q4f16_1-MLC", windows(131_072, -1)],
])("the context is %i for %s", async (context, name, config) => {
  expect(resolveContext(await getModelEntry(name), config, WANTED).context).toBe(context);
});

const inMlcFormat = (changes) => mlcFolder({ ...mlcConfigOf(), ...changes });
const checkpoint = (changes) => ({
  ...safetensorsFolder(),
  "config.json": JSON.stringify({ ...jsonAt(PRACTICE, "config.json"), max_position_embeddings: 8192, ...changes }),
});

test.each([
  [1024, "a Mistral in MLC's format", inMlcFormat(windows(-1, 1024)), undefined],
  [1024, "a Mistral checkpoint", checkpoint({ model_type: "mistral", sliding_window: 1024 }), undefined],
  [2047, "a Phi-3 checkpoint with a window", checkpoint({ model_type: "phi3", sliding_window: 2047 }), 4096],
  [4096, "a Phi-3 checkpoint without one", checkpoint({ model_type: "phi3" }), 4096],
])("the context cannot be raised past %i for %s", async (context, _, files, libraryCap) => {
  memoryCaches();
  const custom = { texts: {}, weights: {} };
  for (const [name, text] of Object.entries(files))
    if (name.endsWith(".json")) custom.texts[name] = await storeFile(name, new Blob([text]));
  const { chatConfig } = await describeCustomModel(custom);
  expect(resolveContext({ custom, contextCap: libraryCap }, chatConfig, WANTED)).toEqual({
    context,
    maxContext: context,
  });
});
