// What a user does with results: share, explore, extend, compare and open them.
import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { readRunJson, readRunSource } from "../../src/cli/inputs/read-run-source.ts";
import { readLink } from "../../src/links/read-link.ts";
import { start, winnow } from "../support/command.ts";
import { sharedRun } from "../support/links.ts";
import { mockServer } from "../support/mock-server.ts";
import { expectAccessible, exportRun, servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const visit = servedPage();
const button = (page, name) => page.getByRole("button", { name, exact: true });
const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();

/** A run of the command: 12 practice questions, three times. */
let made;
beforeAll(async () => {
  const flags = ["--methods", "standard,sede", "--limit", "12", "--repeats", "3", "--shots", "1"];
  const { stderr } = await start(["run", ...flags, "--profile", scratch("profile"), "--out", scratch("run.json")])
    .ended;
  made = { run: JSON.parse(readFileSync(scratch("run.json"), "utf8")), link: /^Link: (\S+)$/m.exec(stderr)[1] };
});

async function openFile(page, name, content) {
  await tab(page, "Runs");
  await page.getByLabel("Open a run file").setInputFiles(scratch(name, content));
}

async function startAndFinish(page) {
  await button(page, "Start").click();
  await page.getByText("Run finished").waitFor();
  return exportRun(page);
}

test("Share follows a run from the experiment alone to its end, and the benchmark waits for the run", async () => {
  // The server answers only as many questions as it is allowed to.
  const gate = { allowed: 0, waiting: [] };
  function allow(count) {
    gate.allowed += count;
    for (; gate.allowed > 0 && gate.waiting.length > 0; gate.allowed--) gate.waiting.shift()();
  }
  function hold(response, reply) {
    gate.waiting.push(() => response.end(JSON.stringify(reply)));
    allow(0);
  }
  const server = await mockServer({ fault: ({ isQuestion }) => isQuestion && hold });
  const { run, link } = await sharedRun({
    scored: questions(20),
    methods: ["standard"],
    name: "big",
    endpoint: server.url.replace("127.0.0.1", "localhost"),
  });
  run.experiment.models[0].pin = null;
  const page = await visit();
  const home = page.url().replace(/#.*/, "");
  await page.goto(home + (await link({ questions: true })).hash);
  await button(page, "Reproduce").click();
  await button(page, "Send them").click();
  await button(page, "Share").waitFor();

  await tab(page, "Benchmark");
  await button(page, "Run the benchmark").click();
  expect(await page.getByRole("alert").innerText()).toBe("A run is already under way. Stop it first.");
  await page.goBack();

  await button(page, "Share").click();
  const dialog = page.getByRole("dialog");
  const shared = () => dialog.getByLabel(/^Link, of/).inputValue();
  await dialog.getByText("This link holds the experiment only").waitFor();
  const empty = await shared();
  allow(8);
  await dialog.getByText("This link holds the results so far: 8 of 20 answers").waitFor();
  expect(await readLink(await shared())).toMatchObject({ status: "running", rows: [{ items: 8, accuracy: 1 }] });
  await expectAccessible(page);
  allow(12);
  await dialog.getByText("results so far").waitFor({ state: "detached" });
  expect(await readLink(await shared())).toMatchObject({ status: "finished", rows: [{ items: 20 }] });
  await button(page, "Close").click();

  await button(page, "Extend").click();
  await dialog.getByText("cannot check that its server still answers as it did").waitFor();

  await page.goto(empty);
  await page.getByText("This link holds an experiment only").waitFor();
  expect(await page.getByRole("main").innerText()).toMatch(/An experiment to run[^]*20 questions.*Standard/);
  expect(await page.getByRole("table").count()).toBe(0);
});

test("a run file that does not add up is not shared, exported, charted or compared", async () => {
  const edited = structuredClone(made.run);
  edited.rows[1].accuracy = 0.99;
  const page = await visit();
  await openFile(page, "honest.json", JSON.stringify(made.run));
  await button(page, "Save PNG").waitFor();
  await openFile(page, "edited.json", JSON.stringify(edited));
  const refusal = page.getByText("edited.json does not add up, so its figures cannot be shared, exported or compared");
  await button(page, "Share").click();
  await refusal.waitFor();
  expect(await page.getByLabel(/^Link, of/).count()).toBe(0);
  await button(page, "Close").click();
  await button(page, "Export").click();
  await page.getByRole("group", { name: "Formats" }).getByRole("button", { name: "LaTeX" }).first().click();
  await refusal.waitFor();
  expect(await button(page, "Save PNG").count()).toBe(0);
  await button(page, "Extend").click();
  await page.getByRole("dialog").getByText("Its file does not add up.").waitFor();
  await button(page, "Close").click();

  await tab(page, "Runs");
  for (const index of [0, 1]) await page.getByRole("checkbox").nth(index).check();
  await button(page, "Compare the two").click();
  await refusal.waitFor();

  const file = scratch("edited.json");
  const commands = [
    winnow(["export", file, "--format", "markdown"]),
    winnow(["compare", scratch("honest.json"), file]),
  ];
  for (const result of await Promise.all(commands))
    expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("does not add up") });
});

test("an opened run is explored over all its repeats, extended from its own answers, and compared", async () => {
  const { run } = made;
  const rightsOf = (method, id) =>
    run.arms.filter(
      (arm) => arm.method === method && arm.items.some((item) => item.id === id && item.answer === item.gold),
    ).length;
  const changes = run.arms[0].items.map(({ id }) => rightsOf("sede", id) - rightsOf("standard", id));
  const [fixed, broken] = [1, -1].map((sign) => changes.filter((change) => sign * change > 0).length);

  const page = await visit();
  await openFile(page, "mine.json", JSON.stringify(run));
  await page.getByRole("cell", { name: `${fixed} / ${broken}`, exact: true }).waitFor();
  const explorer = page.getByRole("region", { name: "Questions" });
  for (const repeat of ["1", "2", "3"]) {
    await explorer.getByLabel("Answers of repeat").selectOption(repeat);
    await page.locator(".explorer[aria-busy=false] .question-row").first().waitFor();
    expect(await explorer.getByLabel("Show").innerText()).toContain(
      `Fixed by SEDE (${fixed})\nBroken by SEDE (${broken})`,
    );
  }
  const { id } = run.arms[0].items[0];
  expect(await explorer.locator(".question-row").first().innerText()).toMatch(
    new RegExp(`${rightsOf("standard", id)}/3[^]*${rightsOf("sede", id)}/3`),
  );

  // This browser has no cached answers.
  await button(page, "Extend").click();
  await page.getByLabel("Questions to ask").fill("13");
  const extended = await startAndFinish(page);
  const stepsOf = ({ arms }) => arms.map(({ items }) => items.slice(0, 12).map(({ steps }) => steps));
  expect(stepsOf(extended)).toEqual(stepsOf(run));
  const added = extended.cost.promptTokens - run.cost.promptTokens;
  expect(extended.cost.computedTokens).toBeLessThanOrEqual(added);
  expect(added).toBeLessThan(run.cost.computedTokens);

  await tab(page, "Runs");
  for (const index of [0, 1]) await page.getByRole("checkbox").nth(index).check();
  await button(page, "Compare the two").click();
  await page.getByText("Questions to ask: 13 in A, 12 in B").waitFor();
  expect(await page.locator(".lead").innerText()).toBe(
    "The answers are identical: A and B give the same answer to every question that was compared.",
  );
  await button(page, "Swap A and B").click();
  await page.getByText("Questions to ask: 12 in A, 13 in B").waitFor();
});

test("a timed run is extended with its times, and only the new question is computed", async () => {
  const page = await visit();
  await page.getByLabel("Questions to ask").fill("3");
  await page.getByText("More settings").click();
  await page.getByLabel("Time each method alone").check();
  const first = await startAndFinish(page);
  await button(page, "Extend").click();
  await page.getByLabel("Questions to ask").fill("4");
  const { arms, cost } = await startAndFinish(page);
  expect(arms.map(({ items }) => items.slice(0, 3))).toEqual(first.arms.map(({ items }) => items));
  expect(cost.computedTokens).toBe(arms.reduce((total, { items }) => total + items[3].cost.computedTokens, 0));
});

test("a link opens however a mail program encoded it, and from a text file", async () => {
  const page = await visit();
  const home = page.url().replace(/#.*/, "");
  const { hash } = new URL(made.link);
  const encoded = encodeURIComponent(hash);
  const claim = page.getByRole("heading", { name: /12 questions/ });
  for (const ending of [`#${encodeURIComponent(hash.slice(1))}`, encoded, hash.replace(/.{20}$/, "\u200b$&")]) {
    await page.goto("about:blank");
    await page.goto(home + ending);
    await claim.waitFor();
  }
  await tab(page, "Open a link");
  await page
    .getByLabel("The link, or the message")
    .fill(`https://mail.example/?url=${encodeURIComponent(home + encoded)}`);
  await button(page, "Open").click();
  await claim.waitFor();
  await openFile(page, "link.txt", `Here it is:\r\n${home}${encoded}\r\n`);
  await claim.waitFor();
  await openFile(page, "note.txt", "Nothing here.");
  expect(await page.getByRole("alert").innerText()).toBe("Cannot open note.txt: it is neither a run file nor a link.");

  expect((await readRunSource(home + encoded)).link.hash).toBe(hash);
  await expect(readRunJson(scratch("link.txt"))).rejects.toThrow("it holds a link");
});

test("the benchmark reports what it really asked, keeps its error, and does not time nothing", async () => {
  const page = await visit();
  await tab(page, "Benchmark");
  await page.getByLabel("Data").selectOption("sample");
  await page.getByLabel("Questions").fill("1");
  await page.getByLabel("Context").fill("128");
  await button(page, "Run the benchmark").click();
  await tab(page, "Runs");
  await tab(page, "Benchmark");
  expect(await page.getByRole("alert").innerText()).toMatch(/nothing to time.*too long for the context/);
  expect(await page.getByRole("table").count()).toBe(0);

  await page.getByLabel("Context").fill("");
  await page.getByLabel("Questions").fill("9999");
  // The benchmark waits for this lock, so that it is still under way when a run is started.
  await page.evaluate(
    () =>
      new Promise((held) =>
        navigator.locks.request(
          "winnow-benchmark",
          () => new Promise((release) => held(void (window.release = release))),
        ),
      ),
  );
  await button(page, "Run the benchmark").click();
  await tab(page, "New run");
  await button(page, "Start").click();
  await page.getByText("The benchmark is using the GPU.").waitFor();
  await page.evaluate(() => window.release());
  await tab(page, "Benchmark");
  const size = readFileSync("public/datasets/sample/questions.jsonl", "utf8").trim().split("\n").length;
  await page.getByText(`sample, ${size} questions, 4 methods, 5 examples`).waitFor();
});
