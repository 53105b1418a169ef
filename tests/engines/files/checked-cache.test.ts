import { expect, test } from "vitest";
import { keepFile, keptFile } from "../../../src/engines/files/checked-cache.ts";

async function read(response, check?) {
  let deleted = false;
  const file = await keptFile({ match: async () => response, delete: async () => (deleted = true) }, "key", check);
  return [await file?.text(), deleted];
}

/** What is written, if anything, when `text` is stored over `old`. */
async function written(text, old?) {
  let response;
  const cache = {
    match: async () => old?.clone(),
    delete: async () => true,
    put: async (_, given) => (response = given),
  };
  await keepFile(cache, "key", new Blob([text]));
  return response;
}

test("a file is written again only if its copy is another or is damaged", async () => {
  const kept = await written("weights");
  expect(await written("weights", kept)).toBeUndefined();
  expect(await (await written("others", kept)).text()).toBe("others");
  expect(await (await written("weights", new Response("weighty", kept))).text()).toBe("weights");
});

test("a file is given back only as it was kept", async () => {
  const kept = await written("weights");
  expect(await read(new Response("weighty", kept))).toEqual([undefined, true]);
  expect(await read(new Response("weigh", kept))).toEqual([undefined, true]);
  expect(await read(kept)).toEqual(["weights", false]);
});

test("one that an earlier release kept has no hash, and gets the check of a download", async () => {
  expect(await read(new Response("weights"), async () => undefined)).toEqual(["weights", false]);
  expect(await read(new Response("weigh"), () => Promise.reject(new Error("Short.")))).toEqual([undefined, true]);
});
