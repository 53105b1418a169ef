// The figures that the docs and the page show are those of the results in findings/results.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { derivedFiles, readResults } from "../../tools/findings/publish.ts";

const read = (path) => readFileSync(path, "utf8");
const results = await readResults(".");
const figures = JSON.parse(read("findings/summary.json")).findings.flatMap(({ figures }) => figures);

test("the summary, the findings page and the README are what `npm run findings` writes", async () => {
  for (const [path, text] of Object.entries(await derivedFiles("."))) expect(read(path), path).toBe(text);
});

test("every experiment is reported, or listed as not yet run", () => {
  const awaited = /^Not yet run: .*/m.exec(read("docs/findings.md"))?.[0] ?? "";
  for (const name of readdirSync("findings/experiments").map((file) => file.replace(".json", ""))) {
    if (!existsSync(`findings/results/${name}.txt`)) expect(awaited).toContain(`\`${name}\``);
    else expect(figures.map(({ experiment }) => experiment)).toContain(name);
  }
});

// A link's table was worked out by the run itself, and checked by `winnow verify`.
test.each(results)("$name: its marks, and its rows in the docs, agree with the run's own table", (result) => {
  const { rows, comparisons } = result.link;
  const docs = read("docs/findings.md").replaceAll(/ *\| */g, "|");
  for (const { arm, items, unanswered, accuracy } of rows.filter((row) => row.unanswered === 0)) {
    const right = result.arms[arm].marks.split("1").length - 1;
    expect(Math.abs(right / (items - unanswered) - accuracy)).toBeLessThan(0.00051);
  }
  for (const { baseline, arm, fixed, broken, questions, difference } of comparisons) {
    const pairs = [...result.arms[arm].marks].map((mark, position) => result.arms[baseline].marks[position] + mark);
    expect(["01", "10"].map((pair) => pairs.filter((one) => one === pair).length)).toEqual([fixed, broken]);

    const sides = [rows[baseline], rows[arm]];
    const isReported = !/-debias$|wordings$/.test(result.name);
    if (!isReported || sides.some(({ items }) => items !== questions)) continue;
    const scores = sides.map(({ accuracy }) => `${(100 * accuracy).toFixed(1)}%`).join("→");
    expect(docs).toContain(`|${questions}|${scores}|${difference > 0 ? "+" : ""}${(100 * difference).toFixed(1)} (`);
  }
});
