import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { holds } from "../../support/property.ts";
import { cellsIn, file, gridIn, refusalOf } from "./read-table.ts";

const STRAY = "it has a quote that is not closed";
const HEADER = ["question", "A", "B", "answer"];
const ROWS = [
  HEADER,
  ["Which is larger, by far?", "1,000", "0,5", "A"],
  ['Who said "Eureka"; and when?', "None", "NA", "B"],
  ["Two lines:\nwhich is the spy?", "007", "1/2", "A"],
  ["What is |x| for x = -7.0?", "7.0", "", "A"],
];

/** As RFC 4180 has it. */
function written(rows: string[][], delimiter: string, end = "\n", quoteAll = false): string {
  const needsQuotes = (cell: string): boolean => quoteAll || cell.includes(delimiter) || /["\n]/.test(cell);
  const cellText = (cell: string): string => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => row.map(cellText).join(delimiter) + end).join("");
}

describe.each([",", ";", "\t", "|"])("cells separated by %j", (delimiter) => {
  it.each(["\n", "\r\n", "\r"])("stay as typed when lines end in %j", async (end) => {
    expect(await cellsIn(file(written(ROWS, delimiter, end)))).toEqual(ROWS);
  });

  it("stay as typed when every one is quoted", async () => {
    expect(await cellsIn(file(written(ROWS, delimiter, "\r\n", true)))).toEqual(ROWS);
  });

  it("are found with no header to go by", async () => {
    expect(await cellsIn(file(written(ROWS.slice(1), delimiter)))).toEqual(ROWS.slice(1));
  });

  it("are found below a title", async () => {
    const cells = await cellsIn(file(`[Draft] Quiz 3\n\n${written(ROWS, delimiter)}`));
    expect(cells).toEqual([["[Draft] Quiz 3"], ...ROWS]);
  });

  it("come back whatever mix of prose, quotes and line breaks they hold", async () => {
    const piece = fc.constantFrom("word", "é", "7", " ", ", ", "; ", '"', "'", "\n", "\\", "(1,2)");
    const cell = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(""));
    const row = fc.tuple(cell, cell, cell).map((cells) => [...cells, "A"]);
    await holds(fc.array(row, { maxLength: 5 }), async (rows) => {
      expect(await cellsIn(file(written([HEADER, ...rows], delimiter)))).toEqual([HEADER, ...rows]);
    });
  });
});

describe("the delimiter", () => {
  it("is not taken from a list of variables inside a question", async () => {
    const rows = [
      ["What does the small wooden box on the table hold?", "a cup, if washed, and a plate", "a key", "A"],
      ["Which of these four animals is able to fly unaided?", "Bat", "Cat", "A"],
      ["Here only w, x, y, and z vary.\nI. f(w,w)\nII. f(x,1)\nWhich can be unified?", "(I, II)", "(I, III)", "B"],
    ];
    expect(await cellsIn(file(written(rows, ";")))).toEqual(rows);
  });

  it.each([
    ["decimal commas", [HEADER, ...[1, 3, 5, 7].map((odd) => [`Half of ${odd} is?`, "0,5", "1,5", "A"])]],
    [
      "two columns",
      [
        ["question", "answer"],
        ["Is ice cold?", "true"],
        ["Is fire cold?", "false"],
      ],
    ],
  ])("is found under a title in a table with %s", async (_, rows) => {
    expect(await cellsIn(file(`Quiz 3\n${written(rows, ";")}`))).toEqual([["Quiz 3"], ...rows]);
  });

  it("is the one that Excel's sep= line states", async () => {
    expect(await gridIn(file("sep=:\r\na,b:c\r\n"))).toEqual([{ number: 1, cells: ["a,b", "c"] }]);
  });

  it("is the one that the user gives", async () => {
    expect(await cellsIn(file("a,b,c~d\n"), { delimiter: "~" })).toEqual([["a,b,c", "d"]]);
  });

  it("cannot be a quote", async () => {
    expect(await refusalOf(file("a,b\n"), { delimiter: '"' })).toMatch(/--delimiter/);
  });
});

describe("rows", () => {
  it("are numbered as a spreadsheet would, with empty ones counted and left out", async () => {
    const rows = await gridIn(file('q,a\n\n"two\nlines",x\n,\nlast,y'));
    expect(rows.map(({ number }) => number)).toEqual([1, 3, 5]);
  });

  it("are not taken for JSON because a question opens with a set", async () => {
    expect(await cellsIn(file("{x: x > 0} is what?,open,closed,A\n"))).toEqual([
      ["{x: x > 0} is what?", "open", "closed", "A"],
    ]);
  });

  it("are read from a Markdown table in a code fence", async () => {
    expect(await cellsIn(file("```\nq|A|B\n---|---|---\nWhy?|x|y\n```\n"))).toEqual([
      ["q", "A", "B"],
      ["Why?", "x", "y"],
    ]);
  });
});

describe("quotes", () => {
  const below = (...lines: string[]): ReturnType<typeof cellsIn> => cellsIn(file([HEADER.join(), ...lines].join("\n")));

  it("invalidate only their own row when never closed", async () => {
    expect(await below('"Who?,x,y,A', "Why?,x,y,B")).toEqual([HEADER, STRAY, ["Why?", "x", "y", "B"]]);
  });

  it("are not closed by a later row's quoted cell", async () => {
    expect(await below('"Who?,x,y,A', '"Why, then?",x,y,B')).toEqual([HEADER, STRAY, ["Why, then?", "x", "y", "B"]]);
  });

  it("are not closed by a later row's inch mark", async () => {
    expect(await below('Who?,"x,y,A', "Why?,x,y,B", 'How long?,12",1 m,A')).toEqual([
      HEADER,
      STRAY,
      ["Why?", "x", "y", "B"],
      ["How long?", '12"', "1 m", "A"],
    ]);
  });

  it("are not closed by an inch mark in a file of two columns", async () => {
    const cells = await cellsIn(file('question,answer\nWho?,"Ann\nWhy?,Rain\nHow long?,12"\n'));
    expect(cells.slice(1)).toEqual([STRAY, ["Why?", "Rain"], ["How long?", '12"']]);
  });

  it.each([
    ['"Who said "yes" first?"', 'Who said "yes" first?'],
    ['"Who said \\"yes\\", then?"', 'Who said "yes", then?'],
    ['"Yes" means what?', '"Yes" means what?'],
    [' "Why, then?" ', "Why, then?"],
  ])("are read as meant in %s", async (typed, meant) => {
    expect(await below(`${typed},x,y,A`)).toEqual([HEADER, [meant, "x", "y", "A"]]);
  });

  it("are only text in plain tab-separated values", async () => {
    const rows = [HEADER, ['"Be quick, he said', '"yes"', '5" nail', "A"], ["Why?", "x", "y", "B"]];
    expect(await cellsIn(file(rows.map((row) => row.join("\t")).join("\n")))).toEqual(rows);
  });
});
