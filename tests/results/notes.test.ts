import { expect, test } from "vitest";
import { formatResults } from "../../src/cli/output/format-results.ts";
import { createReport } from "../../src/results/report/report.ts";
import { describeVerdicts } from "../../src/results/report/verdicts.ts";
import { fakeModel, planOf, questions, runOf } from "../support/runs.ts";

const methods = ["standard", { name: "eot", threshold: "fit" }, "sede", "debias", "cyclic", "pride"];
const scored = questions(8, { subject: (index) => (index < 2 ? "art" : "law") });
// The right option has 60% among four, and wins every showing.
const weigh = (text) => (text.startsWith("right") ? 45 : 10);
const run = await runOf(planOf({ methods, shots: 0 }, { scored }), fakeModel({ weigh }));
const [{ notes, details }] = createReport(run);
const rowsOf = (title) => details.find((table) => table.title === title).rows;

test("notes give the scores of no skill, what was fitted, second marks and tied votes", () => {
  expect(notes).toEqual([
    "Guessing scores 25.0%, and always picking the longest option 25.0%.",
    // At the highest threshold each question is shown with four, three and two options.
    expect.stringMatching(/^EoT fitted a threshold of 0 on 30 questions, for 90 calls and [\d,]+ prompt tokens/),
    "At a threshold of 0, EoT excludes nothing and equals Standard.",
    "DEBIAS never had a tied vote.",
    "Cyclic, right in every rotation (CircularEval): 100.0%.",
    expect.stringMatching(
      /^PriDe fitted the model's liking for each position on 1 question, which its cost .* includes/,
    ),
  ]);
});

test("tied votes are counted", async () => {
  const likesA = fakeModel({ weigh: (_, position) => 4 - position });
  const tied = await runOf(planOf({ methods: [{ name: "debias", permutations: 2 }] }), likesA);
  const count = tied.arms[0].items.filter(({ steps }) => steps[0].shown[0] !== steps[1].shown[0]).length;
  expect(createReport(tied)[0].notes[1]).toContain(`tied vote in ${count} of 20 answers (${count * 5}.0%)`);
});

test("the details are tables of the figures", () => {
  for (const { columns, rows } of details) for (const row of rows) expect(row).toHaveLength(columns.length);
  expect(rowsOf("Cost per question")[2]).toEqual(["SEDE", "3.0", expect.any(String), "0"]);
  expect(rowsOf("Position picks")[0]).toEqual(["Standard", "4", "8", "25.0%", "25.0%", "25.0%", "25.0%"]);
  expect(rowsOf("Recall by position")[0]).toEqual(["Standard", "0.0", "100.0%", "100.0%", "100.0%", "100.0%"]);
  expect(rowsOf("Calibration")[0].slice(0, 2)).toEqual(["Standard", "40.0"]);
  expect(rowsOf("Survival by round")).toEqual([
    ["SEDE", "1", "8", "100.0%", "50.0%"],
    ["SEDE", "2", "8", "100.0%", "25.0%"],
  ]);
  expect(rowsOf("Fitted threshold").slice(0, 2)).toEqual([
    ["0.00", "(chosen) 100.0%"],
    ["0.05", "100.0%"],
  ]);
  expect(rowsOf("Accuracy by subject").map((row) => row.slice(0, 3))).toEqual([
    ["art", "2", "100.0%"],
    ["law", "6", "100.0%"],
  ]);
});

test("the command prints notes and RStd always, and every table on request", () => {
  expect(formatResults(run)).toMatch(/Guessing scores[^]*RStd +Calibration error[^]*\nStandard +0\.0 +40\.0 /);
  expect(formatResults(run)).not.toContain("Survival by round");
  for (const { title } of details) expect(formatResults(run, { details: true })).toContain(title);
});

test.each([
  [{ questionsToTell: 1234 }, "; about 1,300 questions would tell."],
  [{ questions: 1230, questionsToTell: 1234 }, "; about 1,300 questions would tell."],
  [{ p: 0.03 }, " once 2 comparisons are allowed for; more questions would tell."],
  [{ p: 0.06 }, "; more questions would tell."],
  [
    { difference: 0.001 },
    ": any difference is small (-0.5 to +0.7 points), as there were enough questions to detect 2.",
  ],
])("too close to call says what would tell (%#)", (given, ending) => {
  const usual = { questions: 900, questionsToTell: 800, difference: 0.05, interval: [-0.005, 0.007], p: 0.5 };
  const contest = { subject: "EoT", against: "Standard", paired: { ...usual, ...given, verdict: "too close to call" } };
  expect(describeVerdicts([contest, contest])[0]).toBe(`EoT is too close to call${ending}`);
});
