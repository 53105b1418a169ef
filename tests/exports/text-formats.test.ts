import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toCsv } from "../../src/exports/csv.ts";
import { toLatex } from "../../src/exports/latex.ts";
import { toMarkdown } from "../../src/exports/markdown.ts";
import { csvRows } from "../support/csv.ts";
import { holds } from "../support/property.ts";

const oneRow = (cells, decimalComma?) =>
  toCsv(
    cells.map((cell, index) => [`c${index}`, () => cell]),
    [null],
    decimalComma,
  );
const readBack = async (cells) => csvRows(await oneRow(cells).text())[1];

describe("CSV", () => {
  test("is UTF-8 behind a byte order mark, with Windows line ends", async () => {
    expect(Buffer.from(await oneRow(["é"]).arrayBuffer()).toString("hex")).toBe("efbbbf63300d0ac3a90d0a");
  });

  test("keeps what would be a formula as text", async () => {
    const texts = ["=1+1", "+1", "-x", "-1+2", "@SUM(A1)", "=A1\nmore", " =1", "\t1", "\n=1", "＝1", "-007", "-1.50"];
    expect(await readBack(texts)).toEqual(texts.map((text) => `'${text}`));
  });

  test("keeps negative numbers as numbers, and nothing as an empty cell", async () => {
    expect(await readBack([-0.25, -1e-9, "-5", "-0.5", null, undefined, 0])).toEqual([
      "-0.25",
      "-1e-9",
      "-5",
      "-0.5",
      "",
      "",
      "0",
    ]);
  });

  test("changes numbers, and no text, for a spreadsheet with decimal commas", async () => {
    expect(await oneRow([-0.25, "v1.5", "a;=b"], true).text()).toBe('c0;c1;c2\r\n-0,25;v1.5;"a;=b"\r\n');
  });

  test("cuts a text that no cell of Excel would hold", async () => {
    expect(await readBack(["x".repeat(40_000)])).toEqual([`${"x".repeat(32_000)}…`]);
  });

  test("round-trips any text, and starts no cell with a formula", () => {
    const text = fc.string({ unit: fc.constantFrom(...'=+-@",;\r\n\t é😀a1') });
    return holds(fc.array(text, { minLength: 1 }), async (texts) => {
      const cells = await readBack(texts);
      expect(cells.map((cell) => cell.replace(/^'/, ""))).toEqual(texts);
      expect(cells.filter((cell) => /^[=+@-]/.test(cell.trim()) && !/^-\d+$/.test(cell))).toEqual([]);
    });
  });
});

const WRITE_UP = {
  tables: [
    {
      title: "a_b <i> #1",
      caption: "1. 50% & $5",
      columns: ["Method", "Gain"],
      rows: [
        ["[x](y) | *z*", "-1.5 (-3 to +2)"],
        ["\\input{a}\n~^", "a--b"],
      ],
    },
  ],
  notes: ["- one\n\\end{document}"],
};

test("Markdown has no markup but its own", () => {
  expect(toMarkdown(WRITE_UP)).toBe(String.raw`### a\_b \<i\> \#1

1\. 50% \& \$5

| Method            |            Gain |
| ----------------- | --------------: |
| \[x\](y) \| \*z\* | -1.5 (-3 to +2) |
| \\input{a} \~^    |            a--b |

- \- one \\end{document}
`);
});

test("LaTeX has no commands but its own, and real minus signs", () => {
  const lines = toLatex(WRITE_UP)
    .split("\n")
    .map((line) => line.replaceAll(/ +/g, " ").trim());
  expect(lines).toEqual(
    expect.arrayContaining([
      String.raw`% - one \end{document}`,
      String.raw`\caption{a\_b \textless{}i\textgreater{} \#1}`,
      String.raw`\par\medskip\raggedright\footnotesize 1. 50\% \& \$5`,
      String.raw`\begin{tabular}{lr}`,
      String.raw`{[}x{]}(y) \textbar{} {*}z{*} & $-$1.5 ($-$3 to +2) \\`,
      String.raw`\textbackslash{}input\{a\} \textasciitilde{}\textasciicircum{} & a-{}-b \\`,
    ]),
  );
});
