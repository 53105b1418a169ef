import { describe, expect, it } from "vitest";
import { fixture, keysAt, recordsIn, valuesIn } from "./read-table.ts";

describe("Parquet", () => {
  it.each(["none", "snappy", "gzip", "zstd", "brotli", "lz4", "groups-v2"])("is read from %s.parquet", async (name) => {
    expect(await recordsIn(fixture(`${name}.parquet`))).toEqual([
      { question: "Which is a café drink? ☕", options: ["Tea", "None", "007"], answer: "0" },
      { question: "Which is half?", options: ["1/3", "1/2"], answer: "1" },
    ]);
  });

  it("gives each type as it was written", async () => {
    expect(await recordsIn(fixture("types.parquet"))).toEqual([
      {
        long: "9007199254740993",
        single: "0.1",
        decimal: "7.50",
        flag: true,
        day: "2024-02-29",
        bytes: "plain text",
        map: { 10: "0", 2: "1" },
        struct: { text: ["x", "y"], label: ["B", "A"] },
      },
      { long: null, single: null, decimal: "-0.05", flag: false, day: null, bytes: null, map: {}, struct: null },
    ]);
  });

  it("keeps the order of a map's keys", async () => {
    const [record] = await valuesIn(fixture("types.parquet"));
    expect(keysAt(record, "map")).toEqual(["10", "2"]);
  });

  it("names Hugging Face's class labels, and gives -1 no name", async () => {
    expect(await recordsIn(fixture("class-labels.parquet"))).toEqual([
      { answer: "C", accepted: ["A", "C"] },
      { answer: null, accepted: [] },
    ]);
  });

  it("may have no rows", async () => {
    expect(await recordsIn(fixture("no-rows.parquet"))).toEqual([]);
  });
});
