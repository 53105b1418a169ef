import { expect, test } from "vitest";
import { onGpu, Unloadable } from "../../src/session/on-gpu.ts";
import { InputError } from "../../src/core/errors.ts";
import { modelNamed } from "../../src/engines/catalogue.ts";

const entry = await modelNamed("smollm2-135m:q4f32_1");

function loadFailingWith(error) {
  const context = { space: { insist: (load) => load() }, load: () => Promise.reject(error) };
  return onGpu({ entry }, {}, context, () => {});
}

test("a checkpoint's own fault is not blamed on its stored files", async () => {
  const error = new InputError("model.norm.weight has a weight that is NaN.");
  await expect(loadFailingWith(error)).rejects.toBe(error);
});

test("an unexplained failure to load may be due to the stored files", async () => {
  await expect(loadFailingWith(new Error("unreachable"))).rejects.toBeInstanceOf(Unloadable);
});
