// Follows the README and the tutorial, reading their commands and the names of their controls from the Markdown.
//
// What differs from a reader's computer:
// - SmolLM2's download comes from a mirror on loopback, which serves the practice model under that name. With
//   WINNOW_TEST_ALL the tutorial's page gets the real weights, and the results that the tutorial quotes are checked.
// - The browser has no GPU, so the model that the tutorial suggests for one is not run.
// - `npm start` gets a free port. `npm ci` and `npm test` are left to .ci/run.
//
// `npm run pictures` takes the tutorial's pictures again, on the real weights.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { ALL } from "../support/all.ts";
import { csvRecords } from "../support/csv.ts";
import { PRACTICE_FILE, publishRepository, smolLm2Gguf } from "../support/gguf.ts";
import { hubRedirector } from "../support/hosts.ts";
import { nodesOf, textOf } from "../support/markdown.ts";
import { publishers } from "../support/publishers.ts";
import { scratchFolder } from "../support/scratch.ts";

const TAKES_PICTURES = Boolean(process.env.WINNOW_PICTURES);
const HAS_REAL_WEIGHTS = ALL || TAKES_PICTURES;
const QUIZ = "examples/quiz.csv";

const scratch = scratchFolder();
const mirror = await publishers();
const redirectHub = await hubRedirector(mirror);
const read = (path) => readFileSync(path, "utf8");
const [readme, tutorial] = await Promise.all(["README.md", "docs/tutorial.md"].map(nodesOf));

// Commands run in a folder that looks like the checkout, and is their home, so they write nothing anywhere else.
for (const name of ["bin", "examples", "package.json"]) symlinkSync(resolve(name), scratch(name));
const executablePath = await findOrInstallBrowser();
const home = { HOME: scratch(""), XDG_CACHE_HOME: undefined, npm_config_update_notifier: "false" };
const shell = {
  cwd: scratch(""),
  env: { ...process.env, ...mirror.env, ...home, NODE_ENV: undefined, WINNOW_BROWSER: executablePath },
};

function publishSmolLm2(path) {
  const files = { "SmolLM2-135M-Instruct-Q8_0.gguf": readFileSync(path) };
  publishRepository(mirror, "bartowski/SmolLM2-135M-Instruct-GGUF", files);
}

let server;
let address;
beforeAll(async () => {
  server = spawn("npm", ["start", "--silent", "--", "--port", "0"], { ...shell, detached: true });
  [address] = /http\S+/.exec(await once(server.stdout, "data"));
});
afterAll(() => void process.kill(-server.pid));

/** The lines of the page's shell blocks, and the commands inside its sentences. */
function commandsOf(nodes) {
  const lines = nodes.flatMap(({ type, lang, value }) => {
    if (type === "inlineCode") return /^(npm|npx|node|winnow) /.test(value) ? [value] : [];
    return lang === "sh" ? value.replaceAll(/\\\n */g, "").split("\n") : [];
  });
  return [...new Set(lines.map((line) => line.replace(/ +#.*/, "")))];
}

/** Each command must match one of these, which says what it has to have done. */
const OUTCOMES = [
  [/ doctor$/, ({ stdout }) => expect(stdout).toMatch(/^ok +Self-check/m)],
  [/ run .*run-off\.js/, ({ stdout }) => expect(stdout).toMatch(/^run-off +[\d.]+%/m)],
  [
    / run .*--out run\.json/,
    ({ stdout, stderr }) => {
      for (const method of ["Standard", "EoT", "SEDE", "DEBIAS"])
        expect(stdout).toMatch(RegExp(`^${method} +\\d`, "m"));
      expect(stderr).toContain("Link: http://localhost:4717/#/link/");
      expect(JSON.parse(read(scratch("run.json"))).status).toBe("finished");
    },
  ],
  [
    / predict .*--out answers\.csv/,
    () => {
      const rows = csvRecords(read(scratch("answers.csv")).slice(1));
      expect(rows).toMatchObject(csvRecords(read("examples/new-questions.csv").replaceAll("\n", "\r\n")));
      for (const { answer, confidence } of rows) expect([answer, confidence]).not.toContain("");
    },
  ],
];

test.each([
  ["README", readme],
  ["tutorial", tutorial],
])("the %s's other code blocks are the first lines of the quiz", (_, nodes) => {
  const others = nodes.filter(({ type, lang }) => type === "code" && lang !== "sh");
  expect(others.filter(({ value }) => !read(QUIZ).startsWith(`${value}\n`))).toEqual([]);
});

test.each([...new Set([...commandsOf(readme), ...commandsOf(tutorial)])])("%s", async (command) => {
  if (["npm ci", "npm test"].includes(command)) return expect(read(".ci/run").split("\n")).toContain(command);
  if (command === "npm start") return expect(await (await fetch(address)).text()).toContain("<title>Winnow");
  const [, check] = OUTCOMES.find(([pattern]) => pattern.test(command)) ?? [];
  expect(check, "Add what this command should do to OUTCOMES").toBeDefined();
  publishSmolLm2(PRACTICE_FILE);
  check(await promisify(execFile)("sh", ["-c", command], shell));
});

async function takePicture(name, first, { last = first, above = 8 } = {}) {
  if (!TAKES_PICTURES) return;
  const page = first.page();
  await page.mouse.move(0, 0);
  await page.evaluate(() => window.scrollTo(0, 0));
  const [top, bottom] = [await first.boundingBox(), await last.boundingBox()];
  const y = top.y - above;
  const clip = { x: top.x - 12, y, width: top.width + 24, height: bottom.y + bottom.height + 8 - y };
  await page.screenshot({ path: `docs/images/${name}.png`, clip });
}

test("the tutorial leads from the spreadsheet to a link that a stranger can open", async () => {
  publishSmolLm2(HAS_REAL_WEIGHTS ? await smolLm2Gguf("Q8_0") : PRACTICE_FILE);
  const unused = new Set(tutorial.filter(({ type }) => type === "strong").map(textOf));
  const bold = new Set(unused);
  /** The tutorial prints the page's own words in bold, and each of those must be used here. */
  function named(name) {
    expect(bold).toContain(name);
    unused.delete(name);
    return name;
  }
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"],
  });
  onTestFinished(() => browser.close());
  async function visit() {
    // The window is tall, so that the Start bar covers no part of a picture.
    const page = await browser.newPage({ viewport: { width: 1040, height: 2400 } });
    await redirectHub(page);
    page.setDefaultTimeout(30_000);
    await page.goto(address);
    return page;
  }
  const page = await visit();
  const control = (role, name, within = page) => within.getByRole(role, { name: named(name), exact: true });

  await control("link", "New run").click();
  const form = control("group", "Questions");
  const choosing = page.waitForEvent("filechooser");
  await form.getByText(named("Open files…")).first().click();
  await (await choosing).setFiles(QUIZ);
  await form.getByText(`${named("Check-up")}: 45 questions`).waitFor();
  await takePicture("check-up", form.locator(".dataset-picker").first());

  const models = control("combobox", "Model");
  const option = models.getByRole("option", { name: named("SmolLM2 135M, GGUF") });
  await models.selectOption(await option.getAttribute("value"));
  await control("checkbox", "Stop as soon as the verdict is safe").uncheck();
  await expect
    .poll(() => control("group", "Before you start").innerText(), { timeout: 30_000 })
    .toContain("The first prompt");
  await control("button", "Start").click();
  const finished = page.getByText(named("Run finished"));
  await finished.or(page.getByRole("alert")).first().waitFor({ timeout: 0 });
  expect(await page.getByRole("alert").allInnerTexts()).toEqual([]);

  const results = page.locator("main > section").first();
  await takePicture("verdict", page.locator("main > .controls").last(), { last: results, above: 2 });
  for (const column of ["Accuracy", "vs Standard", "Fixed / broken", "Calls", "Tokens"])
    await control("columnheader", column, results).waitFor();
  const shown = await results.innerText();
  expect(shown).toContain("quiz · 36 questions · 5 examples");
  if (HAS_REAL_WEIGHTS) {
    expect(shown.match(/is too close to call/g)).toHaveLength(3);
    const [verdictStep] = /## 5\.[^]*## 6\./.exec(read("docs/tutorial.md"));
    for (const figure of verdictStep.match(/[-+]?\d+\.\d%?/g)) expect(shown).toContain(figure);
  }

  await page.locator(".question-row").first().click();
  const opened = page.locator(".question-list > ol > li").first();
  await opened.getByText("Round 1").first().waitFor();
  await takePicture("question", opened);

  await control("button", "Share").click();
  await control("checkbox", "Put my questions in the link, if they fit").check();
  await page.getByText("Your questions travel inside this link").waitFor();
  await control("button", "Copy link").click();
  const link = await page.locator(".link-text").inputValue();
  await takePicture("share", page.getByRole("dialog"));

  const stranger = await visit();
  await control("link", "Open a link", stranger).click();
  await stranger.getByRole("textbox").fill(link);
  await control("button", "Open", stranger).click();
  await control("button", "Reproduce", stranger).waitFor();
  const accuracies = async (view) => (await view.getByRole("table").first().innerText()).match(/[\d.]+%/g);
  expect(await accuracies(stranger)).toEqual(await accuracies(page));
  if (!HAS_REAL_WEIGHTS) {
    await control("button", "Reproduce", stranger).click();
    await stranger.getByText("144 of 144 answers match").waitFor({ timeout: 180_000 });
  }
  expect([...unused]).toEqual([]);
});
