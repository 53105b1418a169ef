import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { times } from "../../src/core/lists.ts";
import { file, refusalOf } from "../datasets/files/read-table.ts";

const MEGABYTE = 2 ** 20;

describe("the limits refuse", () => {
  it("a file past 256 MB", async () => {
    expect(await refusalOf(file(new Uint8Array(256 * MEGABYTE + 1)))).toContain("larger than the limit of 256 MB");
  });

  it("gzip that unpacks past 256 MB", async () => {
    const member = gzipSync(Buffer.alloc(MEGABYTE, "a"));
    expect(await refusalOf(file(Buffer.concat(times(257, () => member))))).toContain("unpacks to more than");
  });

  it.each([
    ["CSV", "a,b\n"],
    ["JSON Lines", "{}\n"],
  ])("%s past a million rows", async (_, line) => {
    expect(await refusalOf(file(line.repeat(1_000_001)))).toContain("limit of 1,000,000 rows");
  });
});
