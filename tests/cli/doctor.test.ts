import { expect, test } from "vitest";
import { startWithBestGpu } from "../../src/cli/browser/gpu-flags.ts";
import { diagnoseAdapter, diagnoseSelfCheck, formatFinding } from "../../src/cli/output/doctor-findings.ts";
import { softwareGpuWarning } from "../../src/cli/output/gpu-advice.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";

const LINUX = { platform: "linux", mayHaveGpu: true };
const REAL = {
  vendor: "nvidia",
  architecture: "ampere",
  description: "",
  software: false,
  f16: true,
  maxBufferBytes: 2e9,
};
const SOFTWARE = { ...REAL, vendor: "google", architecture: "swiftshader", software: true, f16: false };

/** Each start gets the next of `adapters`. */
async function startsOn(machine, adapters) {
  const starts = [];
  const kept = await startWithBestGpu(machine, async (flags) => {
    expect(starts.filter(({ open }) => open)).toEqual([]);
    const adapter = adapters[starts.length];
    const start = { flags, adapter, open: adapter !== "crash", close: async () => void (start.open = false) };
    starts.push(start);
    if (adapter === "crash") throw new Error("it crashed");
    return start;
  });
  expect(kept).toMatchObject({ open: true });
  expect(kept).toBe(starts.at(-1));
  return starts.map(({ flags }) => flags.join(" "));
}

test("the first browser that gets a real GPU is kept", async () => {
  expect(await startsOn(LINUX, ["hardware"])).toEqual([expect.stringMatching(/--enable-gpu.*--use-angle=vulkan/)]);
  expect(await startsOn(LINUX, ["software", "hardware"])).toHaveLength(2);
  for (const platform of ["darwin", "win32"]) {
    expect((await startsOn({ ...LINUX, platform }, ["crash", "hardware"])).join()).not.toMatch(/vulkan|swiftshader/i);
  }
});

test("the software GPU is the last resort, and a machine with no GPU launches only once", async () => {
  expect((await startsOn(LINUX, ["crash", "none", "software"]))[2]).toContain("swiftshader");
  expect(await startsOn({ ...LINUX, mayHaveGpu: false }, ["software"])).toHaveLength(1);
  await expect(startsOn(LINUX, ["crash", "crash", "crash"])).rejects.toThrow("it crashed");
});

test("a software GPU is a warning with advice for the machine, and no GPU is a failure", () => {
  const diagnose = (gpu, machine = LINUX) =>
    diagnoseAdapter(gpu, "WebGPU is off.", machine).map(formatFinding).join("\n");
  expect(diagnose(REAL)).not.toMatch(/warning|failed/);
  expect(diagnose({ ...REAL, f16: false })).toMatch(/warning +16-bit[^]*f32[^]*vulkan_enable_f16_on_nvidia/);
  expect(diagnose(SOFTWARE)).toMatch(/^warning +Adapter[^]*vulkaninfo/);
  expect(diagnose(SOFTWARE, { ...LINUX, mayHaveGpu: false })).toMatch(/No GPU device/);
  expect(diagnose(undefined)).toMatch(/^failed +Adapter +WebGPU is off/);
});

test("a failed self-check gives its larger deviation", () => {
  const selfCheck = { pieces: 0.01, rewind: 3.64, tolerance: 0.02, passed: false };
  expect(formatFinding(diagnoseSelfCheck({ name: "m", selfCheck }))).toMatch(
    /^failed .* 3\.6, .* 0\.02 is allowed\n +Runs will/,
  );
});

test("a self-check that only batches fail is a warning", () => {
  const levelWith = (batch) =>
    diagnoseSelfCheck({ name: "m", selfCheck: { pieces: 0, rewind: 0, batch, tolerance: 0.02, passed: true } }).level;
  expect([undefined, 0.01, 0.5, "failed"].map(levelWith)).toEqual(["ok", "ok", "warning", "warning"]);
});

test("a run is warned of a software GPU if a real model is to run on it", () => {
  const warning = (gpu, model) => softwareGpuWarning(gpu, parseExperiment({ models: ["practice", model] }));
  expect(warning(SOFTWARE, "smollm2-135m")).toMatch(/software one/);
  expect(warning(REAL, "smollm2-135m")).toBeNull();
  expect(warning(SOFTWARE, { name: "big", endpoint: "https://models.example/v1" })).toBeNull();
});
