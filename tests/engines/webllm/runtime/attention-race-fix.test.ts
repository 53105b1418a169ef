// tools/reference/merge_kernels.py has TVM compile the two kernels, without and with its later correction.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { prepareMergeBarrier } from "../../../../src/engines/webllm/runtime/attention-race-fix.ts";

const [RACY, CORRECTED] = ["racy", "corrected"].map((name) =>
  readFileSync(`tests/fixtures/merge-kernels/${name}.wgsl`, "utf8"),
);
const UNKNOWN = RACY.replace("(log2(", "(log(");

class Device {
  createShaderModule({ code }) {
    return code;
  }
  pushErrorScope() {}
  popErrorScope = async () => null;
  destroy() {}
}
vi.stubGlobal("GPUDevice", Device);
vi.stubGlobal("navigator", {
  gpu: { requestAdapter: async () => ({ features: new Set(), requestDevice: async () => new Device() }) },
});

const prepare = (shaders, wanted = true) => prepareMergeBarrier(Buffer.from(`\0asm${shaders.join("\0")}`), wanted);
const compiled = (code) => new Device().createShaderModule({ code });

test.each([
  ["TVM's racy kernel", [RACY], "added"],
  ["that kernel as older libraries name its buffers", [RACY.replaceAll("_ptr", "")], "added"],
  ["TVM's corrected kernel", [CORRECTED], "not-needed"],
  ["one kernel of each", [CORRECTED, RACY], "added"],
  ["an unknown kernel", [UNKNOWN], "no-match"],
  ["an unknown kernel beside known ones", [CORRECTED, RACY, UNKNOWN], "no-match"],
  ["a single store with no barrier before it", [CORRECTED.replace("  workgroupBarrier();\n", "")], "no-match"],
  ["no merge kernel", [], "no-match"],
])("for a library with %s, the barrier is $2", async (_, shaders, status) => {
  expect(await prepare(shaders)).toBe(status);
});

test("the racy kernel gets one barrier before its last statement, until a library is loaded without", async () => {
  await prepare([RACY]);
  await prepare([RACY]);
  const lines = RACY.trimEnd().split("\n");
  expect(compiled(RACY).trimEnd().split("\n")).toEqual(lines.toSpliced(-2, 0, "  storageBarrier();"));
  expect(compiled(CORRECTED)).toBe(CORRECTED);
  expect(await prepare([RACY], false)).toBe("withheld");
  expect(compiled(RACY)).toBe(RACY);
});

test("every library that ships with Winnow has a known kernel", async () => {
  const libraries = readdirSync("public/models", { recursive: true }).filter((path) => path.endsWith(".wasm"));
  expect(libraries.length).toBeGreaterThan(0);
  for (const path of libraries) {
    expect(await prepareMergeBarrier(readFileSync(`public/models/${path}`), true), path).toMatch(
      /^(added|not-needed)$/,
    );
  }
});
