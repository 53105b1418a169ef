// Two checkpoints with the same name, on a file with other columns: the command's gate, and then the page.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { readLink } from "../../src/links/read-link.ts";
import { start, winnow } from "../support/command.ts";
import { safetensorsFolder, writeFolder } from "../support/own-models.ts";
import { expectAccessible, exported, servedPage } from "../support/page.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const visit = servedPage();

const rows = Array.from({ length: 12 }, (_, index) => {
  const last = index === 0 ? "Oak" : "tulip";
  return `Which of these is metal ${index}?,iron,oak,${last},A,${index % 3 ? "hard" : "easy"},Annabel`;
});
const quiz = scratch("quiz.csv", ["question,A,B,C,answer,Difficulty,author", ...rows].join("\n"));
const common = ["run", "--profile", scratch("profile"), "--dataset", quiz, "--shots", "0"];
const out = scratch("run.json");

let made;
beforeAll(async () => {
  const models = ["runA", "runB"].map((run) => writeFolder(scratch(`${run}/checkpoint-500`), safetensorsFolder()));
  const flags = ["--methods", "standard,sede", "--by", "difficulty", "--json", "--fail-if", "not-better"];
  made = await start([...common, "--model", models.join(), ...flags, "--link-questions", "--out", out]).ended;
});

test("the command tells the checkpoints apart, and refuses the one that is no better", async () => {
  expect(made.code, made.stderr).toBe(3);
  const { verdicts, gate } = JSON.parse(made.stdout);
  expect(gate).toMatchObject({ kind: "model", judged: 2, passed: false });
  const sides = { baseline: { model: "runA/checkpoint-500" }, subject: { model: "runB/checkpoint-500" } };
  expect(verdicts[0]).toMatchObject({ ...sides, questions: 12, difference: 0, identical: true });
  expect(made.stderr).toMatch(/runB\/checkpoint-500 with SEDE against runA\/checkpoint-500: the answers are identical/);
  expect(made.stderr).toMatch(/Accuracy by Difficulty\nrunB\/checkpoint-500 [^]*\neasy +4 [^]*\nhard +8 /);
  expect(made.stderr).toMatch(/questions? to check.*suspects only/);

  const link = await readLink(/^Link: (\S+)$/m.exec(made.stderr)[1]);
  expect(link.modelComparisons).toMatchObject([{ arm: 2, identical: true }, { arm: 3 }]);
  expect(JSON.stringify(link)).not.toMatch(/run[AB]|Annabel|Difficulty/);
  expect(readFileSync(out, "utf8")).not.toMatch(/run[AB]/);
});

test("compare has the same gate, and flags that cannot be met are refused before the run", async () => {
  const compare = async (...flags) => (await winnow(["compare", out, out, "--fail-if", ...flags])).code;
  expect(await compare("worse")).toBe(0);
  expect(await compare("not-as-good")).toBe(3);
  expect(await compare("not-as-good", "--margin", "50")).toBe(0);
  for (const [flags, message] of [
    [["--methods", "standard", "--fail-if", "worse"], "needs something to compare"],
    [["--fail-if", "worse", "--dry-run"], "cannot be used with"],
    [["--by", "year"], 'no column "year"'],
  ]) {
    expect(await winnow([...common, ...flags])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
});

test("the page shows the models, the split and the questions to check", async () => {
  const run = JSON.parse(readFileSync(out, "utf8"));
  run.experiment.models[1].label = "Candidate";
  const page = await visit();
  await page.getByRole("navigation").getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByLabel("Open a run file").setInputFiles(scratch("labelled.json", JSON.stringify(run)));
  await page.getByRole("group", { name: "Models" }).getByRole("rowheader", { name: "Candidate" }).first().waitFor();
  await page.getByRole("tab", { name: "Models", selected: true }).waitFor();

  await page.getByLabel("Split the accuracy by").selectOption("Difficulty");
  await page.getByRole("rowheader", { name: "easy" }).first().waitFor();
  await page.locator(".explorer").getByLabel("Show").selectOption("suspect");
  await page.getByText(/The options “oak” and “oak” cannot be told apart/i).waitFor();
  expect(String(await exported(page, "Questions to check"))).toMatch(/cannot be told apart.*,easy,Annabel/);
  await expectAccessible(page);
});
