import { expect, test } from "vitest";
import { InputError } from "../../../src/core/errors.ts";
import { getModelEntry } from "../../../src/engines/catalogue/catalogue.ts";
import { mayBeDueToStoredFiles } from "../../../src/engines/webllm/resolve.ts";

const entry = await getModelEntry("smollm2-135m:q4f32_1");

test("a checkpoint's own fault is not blamed on its stored files", () => {
  expect(mayBeDueToStoredFiles(new InputError("model.norm.weight has a weight that is NaN."), entry)).toBe(false);
});

test("an unexplained failure to load may be due to the stored files, unless the model ships with Winnow", async () => {
  expect(mayBeDueToStoredFiles(new Error("unreachable"), entry)).toBe(true);
  expect(mayBeDueToStoredFiles(new Error("unreachable"), await getModelEntry("practice"))).toBe(false);
});
