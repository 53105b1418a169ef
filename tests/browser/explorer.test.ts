import { expect, test } from "vitest";
import { runnerIn } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { expectAccessible, servedPage } from "../support/page.ts";
import { scratchFolder } from "../support/scratch.ts";

const MARKUP = "<img src=x onerror=alert(1)>";

const scratch = scratchFolder();
const command = runnerIn(scratch);
const visit = servedPage();

async function promptBehind(page, button) {
  await button.press("Enter");
  const prompt = await page.getByRole("dialog").getByRole("group", { name: "Prompt", exact: true }).textContent();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  return prompt;
}

test("the explorer shows a real run's marks, and rebuilds the prompts that the command recorded", async () => {
  const asked = [MARKUP, "Two?", "Three?"].map((stem, gold) => ({ stem, options: [stem, "oak", "$$"], gold }));
  const dataset = scratch("set.jsonl", toJsonLines(asked));
  const demos = scratch("examples.jsonl", toJsonLines([{ stem: "One?", options: ["fig", "cod", "elm"], gold: 0 }]));
  const { run } = await command(["--dataset", dataset, "--demos", demos, "--shots", "1", "--with-prompts"]);
  const bare = JSON.stringify(run, (key, value) => (key === "prompt" ? undefined : value));

  const page = await visit();
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.getByLabel("Open a run file").setInputFiles(scratch("bare.json", bare));
  const explorer = page.getByRole("region", { name: "Questions" });
  await explorer.getByText("3 questions").waitFor();
  await explorer.getByLabel("Search").fill("onerror");
  await explorer.getByText("1 question", { exact: true }).waitFor();
  await explorer.getByRole("button", { name: MARKUP }).press("Enter");

  await page.reload();
  await explorer.getByRole("heading", { name: "DEBIAS" }).waitFor();
  expect(await explorer.getByLabel("Search").inputValue()).toBe("onerror");
  expect(await explorer.locator("img").count()).toBe(0);
  const items = run.arms.map((arm) => arm.items.find(({ question }) => run.questions[question].stem === MARKUP));
  const marks = await explorer.locator(".question-row .mark").allTextContents();
  expect(marks.map((mark) => mark.replace("†", ""))).toEqual(
    items.map(({ answer, gold }) => (answer === gold ? "✓" : "✗") + "ABC"[answer]),
  );
  for (const [column, { steps }] of items.entries()) {
    const prompts = [];
    for (const button of await explorer.locator(".decision").nth(column).getByRole("button").all())
      prompts.push(await promptBehind(page, button));
    expect(prompts.sort()).toEqual(steps.map(({ prompt }) => prompt).sort());
  }
  await expectAccessible(page);
});

test("every method works on a typed question, and nothing is left in the library", async () => {
  const page = await visit();
  await page.getByRole("link", { name: "Try one question" }).first().click();
  await page.getByRole("button", { name: "Remove option E" }).click();
  await page.getByRole("button", { name: "Remove option D" }).click();
  await page.getByLabel("Option A", { exact: true }).fill(MARKUP);
  await page.getByRole("button", { name: "Ask every method" }).press("Enter");
  await page.getByText("Every method has finished.").waitFor();

  const result = page.getByRole("region", { name: "What each method did" });
  expect(await result.locator(".decision-head .mark-answer").allTextContents()).toEqual(
    Array(8).fill(expect.stringMatching(/^[ABC]$/)),
  );
  expect(await promptBehind(page, result.getByRole("button").first())).toContain(
    `Question: Which of these is a fruit?\nOptions:\nA. ${MARKUP}\nB. trout\nC. mango`,
  );
  expect(await result.locator("img").count()).toBe(0);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await page.reload();
  await page.getByRole("region", { name: "Runs" }).getByText("None yet.").waitFor();
  expect(await page.locator("main").innerText()).not.toContain("Your question");
});
