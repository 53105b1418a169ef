import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { times } from "../../../src/core/lists.ts";
import { cellsIn, file, fixture, recordsIn, refusalOf, sheetNames } from "./read-table.ts";

const MEGABYTE = 2 ** 20;
const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");

describe("the format", () => {
  it("is detected from the content, whatever the name", async () => {
    expect(await recordsIn({ ...fixture("snappy.parquet"), name: "test.csv" })).toHaveLength(2);
    expect(await recordsIn(file('{"q": "Why?"}', "test.csv"))).toEqual([{ q: "Why?" }]);
    expect(await cellsIn(file("q,a\n", "test.xlsx"))).toEqual([["q", "a"]]);
  });

  it.each(["cp1252.csv", "zstd.parquet", "cells.xlsx"])("of %s is found inside gzip", async (name) => {
    const read = name.endsWith("parquet") ? recordsIn : cellsIn;
    expect(await read(file(gzipSync(fixture(name).bytes)))).toEqual(await read(fixture(name)));
  });
});

describe("an archive", () => {
  it.each(["splits.zip", "splits.tar.gz"])("such as %s offers its data files alone", async (name) => {
    expect(await sheetNames(fixture(name))).toEqual(["data/test.csv", "data/dev.jsonl"]);
    expect(await cellsIn(fixture(name))).toEqual([
      ["question", "A", "B", "answer"],
      ["Which is even?", "1", "2", "B"],
    ]);
    expect(await recordsIn(fixture(name), { sheet: "data/dev.jsonl" })).toEqual([{ question: "Why?" }]);
  });

  it("of one JSON object leaves the whole of it unnamed, as outside an archive", async () => {
    expect(new Set(await sheetNames(fixture("one-object.zip")))).toEqual(new Set(["quiz.json/questions", null]));
  });
});

describe("a refusal names", () => {
  it.each([
    ["empty", ""],
    ["empty", "\uFEFF \r\n"],
    ["empty", gzipSync("")],
    ["HTML web page", "\n<!DOCTYPE html>\n<html><body>Sign in</body></html>"],
    ["Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"],
    ["old .xls", latin1("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")],
    ["PDF", "%PDF-1.7"],
    ["XML", '<?xml version="1.0"?><quiz/>'],
    ["Arrow", "ARROW1\0\0"],
    ["binary file", Uint8Array.from(times(1000, (index) => (index * 37) % 256))],
    ["Word document", fixture("letter.docx").bytes],
    ["archive with no CSV", fixture("no-data.zip").bytes],
    ["other than Deflate", fixture("bzip2.zip").bytes],
  ])("%s (case %#)", async (words, content) => {
    expect(await refusalOf(file(content))).toContain(words);
  });

  it.each([
    ["Parquet file", fixture("snappy.parquet").bytes],
    ["zip archive or workbook", fixture("cells.xlsx").bytes],
    ["gzip file", fixture("splits.tar.gz").bytes],
    ["tar archive", gunzipSync(fixture("splits.tar.gz").bytes).subarray(0, 1060)],
  ])("a %s that was cut short", async (kind, bytes) => {
    expect(await refusalOf(file(bytes.subarray(0, bytes.length / 2)))).toContain(`damaged or truncated ${kind}`);
  });
});

describe("the limits refuse", () => {
  it("a zip member that is stated to be past 256 MB", async () => {
    const bytes = Buffer.from(fixture("splits.zip").bytes);
    // The size is 24 bytes into the member's entry in the central directory.
    bytes.writeUInt32LE(257 * MEGABYTE, bytes.indexOf("PK\x01\x02") + 24);
    expect(await refusalOf(file(bytes))).toContain("unpacks to more than");
  });

  it.each([
    ["too-large", "unpacks to more than the limit of 256 MB"],
    ["too-deep", "deeper than the limit of 32 levels"],
    ["too-many-rows", "limit of 1,000,000 rows"],
  ])("%s.parquet", async (name, words) => {
    expect(await refusalOf(fixture(`${name}.parquet`))).toContain(words);
  });

  it("JSON of 33 levels, but not of 32", async () => {
    const nested = (depth: number): string => `${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`;
    expect(await recordsIn(file(nested(32)))).toHaveLength(1);
    expect(await refusalOf(file(nested(33)))).toContain("deeper than the limit of 32 levels");
    expect(await refusalOf(file("[".repeat(100_000)))).toContain("deeper than the limit of 32 levels");
  });

  it("a file packed five times, but not four", async () => {
    const packed = (layers: number): Uint8Array => (layers === 0 ? Buffer.from("q,a") : gzipSync(packed(layers - 1)));
    expect(await cellsIn(file(packed(4)))).toEqual([["q", "a"]]);
    expect(await refusalOf(file(packed(5)))).toContain("packed more than the limit of 4 times");
  });
});
