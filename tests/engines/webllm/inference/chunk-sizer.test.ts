import { expect, test } from "vitest";
import { ChunkSizer } from "../../../../src/engines/webllm/inference/chunk-sizer.ts";

function sizesOn({ tokensPerSecond, fixedSeconds }, sizer = new ChunkSizer(1024)) {
  const time = (tokens) => fixedSeconds + tokens / tokensPerSecond;
  sizer.record(1, time(1));
  return Array.from({ length: 20 }, () => {
    const { size } = sizer;
    sizer.record(size, time(size));
    return size;
  });
}

test("a fast GPU starts at 64 tokens and doubles up to the library's limit", () => {
  expect(sizesOn({ tokensPerSecond: 5000, fixedSeconds: 0.005 }).slice(0, 6)).toEqual([64, 128, 256, 512, 1024, 1024]);
});

test("a laptop settles on passes of about half a second", () => {
  expect(sizesOn({ tokensPerSecond: 300, fixedSeconds: 0.02 }).at(-1)).toBe(128);
});

test("a slow laptop gets the smallest pass", () => {
  expect(sizesOn({ tokensPerSecond: 43, fixedSeconds: 0.03 }).at(-1)).toBe(32);
});

test("on a software GPU, the large fixed cost of a pass stays near a tenth", () => {
  const size = sizesOn({ tokensPerSecond: 13, fixedSeconds: 1 }, new ChunkSizer(256, { softwareGpu: true })).at(-1);
  expect(1 / (1 + size / 13)).toBeLessThan(0.13);
});

test("on hardware, a large fixed cost does not take a pass past a second", () => {
  const size = sizesOn({ tokensPerSecond: 100, fixedSeconds: 0.2 }).at(-1);
  expect(0.2 + size / 100).toBeLessThanOrEqual(1);
});

test("passes shrink when the GPU slows down", () => {
  const sizer = new ChunkSizer(1024);
  sizesOn({ tokensPerSecond: 5000, fixedSeconds: 0.005 }, sizer);
  expect(sizesOn({ tokensPerSecond: 150, fixedSeconds: 0.005 }, sizer).at(-1)).toBe(64);
});
