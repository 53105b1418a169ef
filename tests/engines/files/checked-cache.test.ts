import { expect, test } from "vitest";
import { putChecked, matchChecked } from "../../../src/engines/files/checked-cache.ts";

async function read(response, check?) {
  let deleted = false;
  const file = await matchChecked({ match: async () => response, delete: async () => (deleted = true) }, "key", check);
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
  await putChecked(cache, "key", new Blob([text]));
  return response;
}

test("a file is rewritten only if the cached copy differs or is damaged", async () => {
  const kept = await written("weights");
  expect(await written("weights", kept)).toBeUndefined();
  expect(await (await written("others", kept)).text()).toBe("others");
  expect(await (await written("weights", new Response("weighty", kept))).text()).toBe("weights");
});

test("a cached file is returned only if it matches its hash", async () => {
  const kept = await written("weights");
  expect(await read(new Response("weighty", kept))).toEqual([undefined, true]);
  expect(await read(new Response("weigh", kept))).toEqual([undefined, true]);
  expect(await read(kept)).toEqual(["weights", false]);
});

test("a file that an older release cached has no hash, and is checked like a download", async () => {
  expect(await read(new Response("weights"), async () => undefined)).toEqual(["weights", false]);
  expect(await read(new Response("weigh"), () => Promise.reject(new Error("Short.")))).toEqual([undefined, true]);
});
