import { expect, test, vi } from "vitest";
import { WebLLMBackend } from "../../../../src/engines/webllm/runtime/pipeline.ts";

const reload = vi.hoisted(() => vi.fn());
vi.mock("@mlc-ai/web-llm", () => ({
  MLCEngine: class {
    reload = reload;
    loadedModelIdToPipeline = new Map();
  },
}));

const failing = (name) => () => Promise.reject(Object.assign(new Error("It failed."), { name }));

test.each([
  ["a device that WebLLM says was lost", "GpuFault", failing("DeviceLostError")],
  ["a load that WebLLM abandons quietly", "GpuFault", () => Promise.resolve()],
  ["a library that does not link", "LinkError", failing("LinkError")],
])("%s is a %s", async (_, name, ending) => {
  reload.mockImplementation(ending);
  await expect(WebLLMBackend.load({ model_id: "any" }, {})).rejects.toMatchObject({ name });
});
