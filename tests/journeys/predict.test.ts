// Answering new rows with a finished run, in the command and in the page.
import { readFileSync, rmSync } from "node:fs";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { seededRandom } from "../../src/core/random.ts";
import { ALL } from "../support/all.ts";
import { start, winnow } from "../support/command.ts";
import { csvRecords } from "../support/csv.ts";
import { mockServer } from "../support/mock-server.ts";
import { expectAccessible, servedPage } from "../support/page.ts";
import { peakMemory } from "../support/peak-memory.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const visit = servedPage();
const CLASSES = ["card", "loan", "fees", "fraud", "other"];
const rowsOf = (count) => Array.from({ length: count }, (_, index) => `${index},Help with case ${index}`);
const ROWS = [...rowsOf(20), ",", "20,", "-5,=1+1"];
const fileOf = (name, rows) => scratch(name, ["ref,text", ...rows].join("\n"));
const recordsIn = (name) => csvRecords(readFileSync(scratch(name), "utf8").slice(1));
const predict = (file, out, flags = [], profile = "other") => [
  ...["predict", file, "--out", scratch(out), "--profile", scratch(profile)],
  ...flags,
];
const LIKE = ["--like", scratch("run.json")];
const LABELLED = ["ref,text,category", ...rowsOf(40).map((row, index) => `${row},${CLASSES[index % 5]}`)].join("\n");

let made;
beforeAll(async () => {
  const flags = ["--dataset", scratch("labelled.csv", LABELLED), "--methods", "standard,sede", "--shots", "2"];
  made = await start(["run", ...flags, "--profile", scratch("profile"), "--out", scratch("run.json")]).ended;
  // Neither this file nor the run's profile is needed again.
  rmSync(scratch("labelled.csv"));
});

test("a labelled run prints accuracy against the share of answers kept", () => {
  expect(made.stdout).toMatch(
    /100% kept +75% kept +50% kept +25% kept\nStandard .*\nSEDE +[\d.]+% +[\d.]+% \(0\.\d{4}/,
  );
});

test("the command and the page write the same rows, each with its answer", async () => {
  const file = fileOf("rows.csv", ROWS);
  const { code, stderr } = await winnow(predict(file, "answers.csv", LIKE));
  expect(code, stderr).toBe(0);
  expect(stderr).toMatch(/^Using \w+, the most accurate of 2 in .*run.json\. In the run it was/m);
  expect(stderr).toContain(
    "No answer for row 22: it is empty.\nNote: No answer for row 23: its text is blank.\nAnswered 21 of 23 rows.",
  );
  const records = recordsIn("answers.csv");
  expect(records.map(({ ref, text }) => `${ref},${text}`)).toEqual(ROWS.with(-1, "-5,'=1+1"));
  expect(records.map(({ answer }) => CLASSES.includes(answer))).toEqual(ROWS.map((row) => !row.endsWith(",")));

  const page = await visit();
  await page.getByRole("navigation").getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByLabel("Open a run file").setInputFiles(scratch("run.json"));
  await page.getByRole("tab", { name: "Confidence" }).click();
  await page.getByRole("tabpanel").locator("svg").getByText("SEDE").first().waitFor();
  await page.getByRole("button", { name: "Use this on new rows" }).click();
  await page
    .getByLabel("Choose a file")
    .setInputFiles(scratch("renamed.csv", readFileSync(file, "utf8").replace("text", "body")));
  await page.getByRole("alert").getByText('it has no column "text"').waitFor();
  await page.getByLabel("Text or question").selectOption("body");
  await page.getByRole("button", { name: "Answer the rows" }).click();
  await page.getByText("Answered 21 of 23 rows.").waitFor();
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save the answers" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toBe(
    readFileSync(scratch("answers.csv"), "utf8").replace("text", "body"),
  );
});

test.each(["--like", "flags"])(
  "reversed rows, killed part way and resumed, get the same answers with %s",
  async (way) => {
    const server = await mockServer({ weigh: (text, position) => 1 + seededRandom(text + position).fraction() });
    const lineOf = ({ stem, options }) => [stem, ...options].join();
    let flags = ["--endpoint", server.url, "--model", "big", "--methods", "sede"];
    if (way === "--like") {
      const keyed = questions(12, { prefix: "old" }).map((question) => `${lineOf(question)},${"ABCD"[question.gold]}`);
      const dataset = scratch("keyed.csv", ["question,A,B,C,D,key", ...keyed].join("\n"));
      const out = scratch("served.json");
      const run = [
        "run",
        ...flags,
        "--dataset",
        dataset,
        "--shots",
        "2",
        "--profile",
        scratch("profile"),
        "--out",
        out,
      ];
      expect(await winnow(run)).toMatchObject({ code: 0 });
      flags = ["--like", out, "--method", "sede", "--endpoint", server.url];
    }
    const rows = questions(80).map(lineOf);
    const fileWith = (name, lines) => scratch(name, ["question,A,B,C,D", ...lines].join("\n"));
    expect(await winnow(predict(fileWith("many.csv", rows), "whole.csv", flags))).toMatchObject({ code: 0 });

    // Three calls a row: the server falls silent in the third cohort, after those of 2 and 32 rows.
    server.requests.length = 0;
    server.habits.fault = () => server.questions().length > 120 && (() => undefined);
    const reversed = predict(fileWith("reversed.csv", rows.toReversed()), "resumed.csv", flags, "killed");
    const killed = start(reversed);
    await vi.waitUntil(() => server.questions().length > 120, { timeout: 60_000 });
    killed.child.kill("SIGKILL");
    await killed.ended;
    server.habits.fault = () => undefined;
    const { code, stderr } = await winnow(reversed);
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("34 of 80 distinct rows had been answered before.");
    expect(recordsIn("whole.csv").filter(({ answer }) => answer)).toHaveLength(80);
    expect(recordsIn("resumed.csv")).toEqual(recordsIn("whole.csv").toReversed());
  },
);

test.runIf(ALL && process.platform === "linux")(
  "100,000 rows need under 1 GB in the command and its browser together",
  async () => {
    const count = 100_000;
    const rows = rowsOf(count).map((row) => `${row}: I ordered a new card over a week ago and it has not come`);
    const flags = [...LIKE, "--method", "standard"];
    const { child, ended } = start(predict(fileOf("large.csv", rows), "large-answers.csv", flags, "large"));
    onTestFinished(() => void child.kill());
    const { bytes, processes } = await peakMemory(child.pid, ended);
    const { code, stderr } = await ended;
    console.log(`${count} rows peaked at ${Math.round(bytes / 2 ** 20)} MiB in ${processes} processes`);
    expect(code, stderr).toBe(0);
    expect(recordsIn("large-answers.csv").filter(({ answer }) => CLASSES.includes(answer))).toHaveLength(count);
    // The command, and the browser's main, GPU and page processes.
    expect(processes).toBeGreaterThanOrEqual(4);
    expect(bytes).toBeLessThan(1e9);
  },
  15 * 60_000,
);

test("without a run, the examples' file gives the classes", async () => {
  const flags = [
    "--demos",
    scratch("train.csv", LABELLED),
    "--method",
    "debias",
    "--shots",
    "3",
    "--min-confidence",
    "1",
  ];
  const { code, stderr } = await winnow(predict(fileOf("few.csv", rowsOf(3)), "unsure.csv", flags));
  expect(code, stderr).toBe(0);
  expect(stderr).toContain("DEBIAS on practice, with 3 examples.");
  expect(recordsIn("unsure.csv")).toMatchObject(
    Array(3).fill({ answer: "", confidence: expect.stringMatching(/^0\./) }),
  );
});

test("classes alone need no examples", async () => {
  const { code, stderr } = await winnow(
    predict(fileOf("few.csv", rowsOf(3)), "bare.csv", ["--classes", scratch("classes.txt", "yes\nno\n")]),
  );
  expect(code, stderr).toBe(0);
  expect(recordsIn("bare.csv").map((row) => [row.answer, row.runner_up].sort())).toEqual(Array(3).fill(["no", "yes"]));
});

test("what cannot be done is refused, and the input is left as it was", async () => {
  const file = fileOf("mine.csv", ROWS);
  const run = JSON.parse(readFileSync(scratch("run.json"), "utf8"));
  run.experiment.models[0].pin = "0".repeat(64);
  for (const [args, message] of [
    [predict(file, "mine.csv", LIKE), "input is read from it"],
    [predict(file, "no.csv", [...LIKE, "--method", "eot"]), /has no method "eot". --method takes .*"sede"/],
    [predict(file, "no.csv", [...LIKE, "--shots", "1"]), "--shots cannot go with it"],
    [predict(file, "no.csv", [...LIKE, "--min-confidence", "80"]), "from 0 to 1"],
    [predict(file, "no.csv", [...LIKE, "--question-column", "body"]), 'it has no column "body"'],
    [
      predict(file, "no.csv", ["--like", scratch("changed.json", JSON.stringify(run))]),
      /practice has changed.*--model/,
    ],
  ]) {
    expect(await winnow(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  }
  expect(readFileSync(file, "utf8")).toBe(["ref,text", ...ROWS].join("\n"));
});
