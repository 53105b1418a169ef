import { describe, expect, it } from "vitest";
import { openFile } from "../../../src/datasets/files/open-file.ts";
import { cellsIn, fixture, gridIn } from "./read-table.ts";

const BOOK = fixture("cells.xlsx");

describe("a workbook", () => {
  it("offers its sheets in order, and says which are hidden", async () => {
    expect((await openFile(BOOK, {})).map(({ name, hidden }) => [name, hidden])).toEqual([
      ["Numbers", false],
      ["Text & more", false],
      ["Layout", false],
      ["Key", true],
    ]);
  });

  it("shows numbers in their formats", async () => {
    expect(await cellsIn(BOOK)).toEqual([
      ["25%", "7.0", "007", "1/2", "$1,234.50", "29 Feb 2024", "2024-02-29", "0.3", "123456789012345"],
    ]);
  });

  it("shows text, superscripts and subscripts, and a formula's result", async () => {
    expect(await cellsIn(BOOK, { sheet: "Text & more" })).toEqual([
      ["007", "a < b & c 😀", "two\nlines", "TRUE", "10²", "H₂O", "5"],
    ]);
  });

  it("keeps cells in place, repeats one merged downwards, and rejects a row with an error", async () => {
    expect(await gridIn(BOOK, { sheet: "Layout" })).toEqual([
      { number: 2, cells: ["Shared passage", "", "first"] },
      { number: 3, cells: ["Shared passage", "second", ""] },
      { number: 5, cells: ["", "#DIV/0!", ""], fault: "cell B5 shows the error #DIV/0!" },
    ]);
  });

  it("has no rows in an empty sheet", async () => {
    expect(await gridIn(BOOK, { sheet: "Key" })).toEqual([]);
  });

  it("may hold its strings inline and count days from 1904", async () => {
    expect(await cellsIn(fixture("inline-1904.xlsx"))).toEqual([["Leap day", "2024-02-29"]]);
  });

  it("rejects a row whose formula was never calculated", async () => {
    expect(await cellsIn(fixture("uncalculated.xlsx"))).toEqual([
      ["Which is five?", "five"],
      expect.stringMatching(/^cell B2 has a formula with no saved result/),
    ]);
  });
});
