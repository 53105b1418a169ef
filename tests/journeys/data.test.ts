import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { ALL } from "../support/all.ts";
import { runnerIn, winnow } from "../support/command.ts";
import { DATA, HAS_DATA } from "../support/datasets.ts";
import { parseJsonLines, toJsonLines } from "../support/json-lines.ts";
import { writeFolder } from "../support/own-models.ts";
import { exportRun, servedPage } from "../support/page.ts";
import { publishers } from "../support/publishers.ts";
import { stepsOf } from "../support/reference.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const run = runnerIn(scratch);
const { address, files, requested, env } = await publishers();
const visit = servedPage({ env });

const QUICK = ["--methods", "standard", "--limit", "2"];
const AMBIGUOUS = "question,A,B,C,D,answer\nOne?,w,x,y,z,1\nTwo?,w,x,y,z,2\nThree?,w,x,y,z,3\nFour?,,,,z,3\n";
const scored = (page) => page.getByRole("group", { name: "Scored questions" });

async function runInPage(page, shots) {
  await page.getByLabel("Questions to ask").fill("2");
  await page.getByLabel("Examples per prompt").fill(String(shots));
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByText("Run finished").waitFor();
  return exportRun(page);
}

describe("the command", () => {
  test.runIf(ALL && existsSync("../shared/inputs"))(
    "reads every awkward file as expected (skipped without ../shared/inputs)",
    async () => {
      const { stdout } = await promisify(execFile)(process.execPath, ["../shared/inputs/check.mjs"]);
      expect(stdout).toMatch(/^[1-9]\d* passed, 0 failed\n$/);
    },
  );

  test.skipIf(!HAS_DATA)(
    "downloads a catalogued set and its examples once (skipped without ../shared/data)",
    async () => {
      const args = ["--dataset", "arc-challenge", ...QUICK, "--shots", "1"];
      const first = await run(args, { env });
      expect(first.stderr).toMatch(
        /arc-challenge: 1,172 questions with[^]*Right answers by position[^]*Loading practice/,
      );
      expect(first.run.experiment.datasets).toMatchObject([
        { source: "arc-challenge", split: "test", demos: { split: "train" } },
      ]);
      expect(requested).toHaveLength(2);

      files.clear();
      expect((await run(args, { env })).run.experiment).toEqual(first.run.experiment);
      expect(requested).toHaveLength(2);
    },
  );

  test("builds SWE-MC in the browser, and asks for the chunk that must change", async () => {
    const { run: file, stderr } = await run(["--dataset", "swe-mc-10", ...QUICK, "--shots", "0", "--with-prompts"], {
      env,
    });
    expect(stderr).toMatch(/swe-mc-10: 4 questions with 10 options[^]*Left out, because its file has too few chunks/);
    expect(file.warnings).toContainEqual(expect.stringMatching(/4 rows gave no question/));
    expect(stepsOf(file)[0].prompt).toMatch(/chunk that must change[^]*\nJ\. def step_/);
  });

  test("says which file to fetch when a download fails", async () => {
    files.clear();
    expect(await run(["--dataset", "nq-30"], { env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Could not download NQ-30[^]*Fetch https:.*--dataset nq-open-30/),
    });
  });

  test("names the flag that settles a file, keeps the mapping in the experiment, and spares what examples it can", async () => {
    const args = ["--dataset", scratch("numbers.csv", AMBIGUOUS), ...QUICK];
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(/ambiguous.*--answer-as from-1/) });

    const { run: file, out, stderr } = await run([...args, "--answer-as", "from-1"]);
    expect(stderr).toMatch(/fewer than two options: row 5[^]*can spare only 1 example, not 5/);
    expect(file.experiment.datasets[0].mapping).toMatchObject({ answerAs: "from-1", options: ["A", "B", "C", "D"] });
    expect((await run([out])).run.experiment).toEqual(file.experiment);
  });

  test("runs a folder with its own examples, and a set with no answers for its predictions", async () => {
    mkdirSync(scratch("quiz"));
    scratch("quiz/train.jsonl", toJsonLines(questions(3, { prefix: "t" })));
    scratch("quiz/test.jsonl", toJsonLines(questions(3).map(({ stem, options }) => ({ question: stem, options }))));
    const { run: file } = await run(["--dataset", scratch("quiz"), ...QUICK, "--shots", "1"]);
    expect(file.demonstrations).toMatchObject([{ id: expect.stringMatching(/^t/) }]);
    expect(file.arms).toMatchObject([{ accuracy: null, outcomes: { answered: 2 } }]);
  });

  test.skipIf(!HAS_DATA)("runs Banking77 with described classes (skipped without ../shared/data)", async () => {
    const names = JSON.parse(readFileSync(`${DATA}/banking77/categories.json`, "utf8"));
    const classes = scratch("classes.txt", names.join("\n").replace("card_arrival", "card_arrival: not here yet"));
    const args = ["--dataset", "banking77", "--classes", classes, ...QUICK, "--with-prompts"];
    const { run: file, out, stdout, stderr } = await run(args, { env });
    expect(stderr).toContain("banking77: 3,080 questions with 77 options.");
    expect(stdout).toContain("Macro-F1");
    expect(file.classes.banking77.map(({ name }) => name)).toEqual(names);
    expect(stepsOf(file)[0].prompt).toContain("Options:\n1. card_arrival: not here yet\n2. card_linking\n");
    expect((await winnow(["verify", out])).code).toBe(0);
  });

  test("prints a file at an address, and lists the catalogue", async () => {
    files.set("raw.githubusercontent.com/a/b/main/q.jsonl", toJsonLines(questions(3)));
    const { stdout } = await winnow(["data", "https://github.com/a/b/blob/main/q.jsonl"], { env });
    expect(parseJsonLines(stdout)).toEqual(questions(3));
    expect((await winnow(["datasets"])).stdout).toMatch(
      /^commonsenseqa\n.*Talmor.*MIT.*"validation" is scored.*"train"/m,
    );
  });
});

describe("the page", () => {
  test("puts an ambiguous file that is dropped on it to the mapper, and runs it as mapped", async () => {
    const page = await visit();
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "numbers.csv"));
      return transfer;
    }, AMBIGUOUS);
    for (const type of ["dragover", "drop"]) await scored(page).dispatchEvent(type, { dataTransfer });
    expect(await page.getByRole("alert").innerText()).toMatch(/ambiguous/);
    expect(await page.getByRole("button", { name: "Start" }).isDisabled()).toBe(true);

    await scored(page).getByLabel("The answer is").selectOption("from-0");
    await page.getByRole("button", { name: "Read it this way" }).click();
    await page.getByText("Check-up: 3 questions with 4 options; 1 row left out").waitFor();
    await page.getByText("Change how it is read").click();
    await page.getByLabel("Header row").press("Enter");
    await page.getByText("Change how it is read").waitFor();
    await page.getByLabel("Header row").waitFor({ state: "hidden" });
    await page.getByText("Change how it is read").click();
    await scored(page).getByLabel("The answer is").selectOption("from-1");
    await page.getByRole("columnheader").nth(4).getByRole("combobox").selectOption("unused");
    await page.getByRole("button", { name: "Read it this way" }).click();
    await page.getByText("Check-up: 3 questions with 3 options").waitFor();
    expect(
      await scored(page)
        .getByRole("option", { name: /numbers.csv/ })
        .count(),
    ).toBe(1);

    const file = await runInPage(page, 0);
    const golds = { "One?": 0, "Two?": 1, "Three?": 2 };
    expect(file.questions).toMatchObject(
      file.questions.map(({ stem }) => ({ options: ["w", "x", "y"], gold: golds[stem] })),
    );
    expect(file.questions).toHaveLength(2);
    expect(await page.locator(".lead").innerText()).toMatch(/too small to tell|answers are identical/);
  });

  test("names a file's numbered classes in the mapper", async () => {
    const page = await visit();
    const texts = "text,label\nIt never came,0\nPay me back,1\nStill waiting,0\nI want my money,1\n";
    await page.getByLabel("Questions from a file").setInputFiles(scratch("tickets.csv", texts));
    await scored(page).getByLabel("The answer is").selectOption("class");
    await page.getByLabel("Classes from a file").setInputFiles(scratch("names.json", '["late", "refund"]'));
    const typed = page.getByLabel("Classes, one a line");
    await expect.poll(() => typed.inputValue()).toBe("late\nrefund");
    await typed.fill("late: not here yet\nrefund");
    await page.getByRole("button", { name: "Read it this way" }).click();
    await page.getByText('Its labels count the classes from 0: 0 is "late".').waitFor();

    const file = await runInPage(page, 1);
    expect(file.classes.tickets).toEqual([
      { name: "late", description: "not here yet", label: "0" },
      { name: "refund", label: "1" },
    ]);
    await page.getByRole("columnheader", { name: "Macro-F1" }).waitFor();
    expect(await page.locator(".question-row .mark-answer").first().innerText()).toMatch(/^(late|refund)$/);
  });

  test("keeps a catalogued set for use with no connection", async () => {
    const page = await visit();
    const choose = async () => {
      await page.getByRole("combobox", { name: "Questions from" }).selectOption("gsm8k-mc");
      await page.getByText("Check-up: 7 questions with 4 options").waitFor();
    };
    await choose();
    expect(await scored(page).innerText()).toMatch(/Zhang et al.*Licence: MIT.*"test" is scored/);
    files.clear();
    await page.reload();
    await choose();
    expect((await runInPage(page, 1)).experiment.datasets).toMatchObject([
      { name: "gsm8k-mc", demos: { split: "train" } },
    ]);
  });

  test("names a CORS refusal, reads an address that allows it, and can give up on one that hangs", async () => {
    const body = toJsonLines(questions(3));
    const allowing = (response) => response.writeHead(200, { "Access-Control-Allow-Origin": "*" });
    files.set("closed.jsonl", body).set("open.jsonl", (response) => allowing(response).end(body));
    const abandoned = new Promise((resolve) =>
      files.set("slow.jsonl", (response) => allowing(response).on("close", resolve).write("{")),
    );
    const page = await visit();
    await scored(page).getByRole("button", { name: "From the web" }).click();
    const load = async (name) => {
      await page.getByLabel("A file's address").fill(`${address}/${name}`);
      await page.keyboard.press("Enter");
    };

    await load("closed.jsonl");
    expect(await page.getByRole("alert").innerText()).toMatch(/CORS.*Download the file yourself/);
    await load("slow.jsonl");
    await page.getByText("Downloading slow.jsonl").waitFor();
    await page.getByRole("button", { name: "Cancel" }).click();
    await abandoned;
    await load("open.jsonl");
    await page.getByText("Check-up: 3 questions").waitFor();
  });

  test.runIf(ALL)("reads 120,000 questions in a worker", async () => {
    const page = await visit();
    await page.getByText("Check-up: ").waitFor();
    // The page's own thread can no longer read a file.
    await page.evaluate(() => {
      for (const method of ["arrayBuffer", "bytes", "text", "stream"]) delete Blob.prototype[method];
      delete window.FileReader;
    });
    await page
      .getByLabel("Questions from a file")
      .setInputFiles(scratch("large.jsonl", toJsonLines(questions(120_000, { options: 10 }))));
    await page.getByText("Check-up: 120,000 questions with 10 options").waitFor();
  });
});

test("the page asks which of two columns is the key, and reads a folder of splits", async () => {
  const page = await visit();
  const sheet =
    "Task,First,Second,Third,Tick,Band\nOne?,oak,ash,elm,2,1\nTwo?,cod,eel,ray,3,2\nThree?,fig,nut,pea,3,3\n";
  await page.getByLabel("Questions from a file").setInputFiles(scratch("ticks.csv", sheet));
  await page.getByText('more than one column could hold its answers: "Tick", "Band"').waitFor();
  await page.getByRole("combobox", { name: "Tick" }).selectOption("answer");
  await page.getByRole("button", { name: "Read it this way" }).click();
  await page.getByText('Columns that are not used: "Band".').waitFor();
  expect(await scored(page).locator("strong").allTextContents()).toEqual(["ash ✓", "ray ✓", "pea ✓"]);

  writeFolder(scratch("parts/test"), { "a.jsonl": toJsonLines(questions(7)) });
  writeFolder(scratch("parts/dev"), { "a.jsonl": toJsonLines(questions(5, { prefix: "dev" })) });
  await page.getByLabel("Questions from a folder").setInputFiles(scratch("parts"));
  await scored(page).getByText("Check-up: 7 questions").waitFor();
});
