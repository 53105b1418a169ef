import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readLink } from "../../src/links/read-link.ts";
import { METHODS } from "../../src/methods/registry.ts";
import { runnerIn } from "../support/command.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { expectAccessible, servedPage } from "../support/page.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const command = runnerIn(scratch);
const visit = servedPage();

const namesOf = (openEnded) => METHODS.filter((method) => !!method.openEnded === openEnded).map(({ name }) => name);
const linkIn = ({ stderr }) => /^Link: (\S+)$/m.exec(stderr)[1];
const answersOf = ({ arms }) => arms.map(({ items }) => items.map(({ answer, answerText }) => answer ?? answerText));

async function paste(page, text) {
  await page.getByRole("link", { name: "Open a link" }).click();
  await page.getByLabel("The link, or the message").fill(text);
  await page.getByRole("button", { name: "Open", exact: true }).click();
}

test("a link goes from the command to a fresh page and on to a fresh command, with every answer equal", async () => {
  const lines = readFileSync("public/datasets/practice/questions.jsonl", "utf8").split("\n").slice(0, 4);
  const methods = namesOf(false).map((name) => (name === "eot-prompt" ? { name, maxTokens: 2 } : name));
  const experiment = { datasets: [scratch("mine.jsonl", lines.join("\n"))], methods, shots: 1, limit: 2 };
  const sender = await command([scratch("every.json", JSON.stringify(experiment)), "--link-questions"]);
  const matched = `${2 * methods.length} of ${2 * methods.length} answers match.`;
  expect(sender.stdout).not.toContain("#/link/");
  expect(answersOf(sender.run).flat()).not.toContain(undefined);

  const page = await visit();
  await paste(page, `Have a look (${linkIn(sender)}).`);
  await page.getByRole("button", { name: "Reproduce" }).click();
  await page.getByText(`Reproduction: ${matched}`).waitFor();
  await page.getByRole("button", { name: "Share" }).click();
  const setInLink = async () => (await readLink(await page.getByLabel(/^Link, of/).inputValue())).sets[0].questions;
  expect(await setInLink()).toBeUndefined();
  await page.getByLabel("Put my questions in the link").check();
  await page.getByText(/Your questions travel inside this link.*mine.jsonl/).waitFor();
  await page.getByLabel("Public address").fill("https://example.org/winnow");
  const passedOn = await page.getByLabel(/^Link, of/).inputValue();
  expect(passedOn).toMatch(/^https:\/\/example.org\/winnow\/#\/link\/2\//);
  await expectAccessible(page);
  await page.context().close();

  const visitor = await command([passedOn, "--profile", scratch("fresh")]);
  expect(visitor).toMatchObject({ code: 0, stdout: expect.stringContaining(`Reproduction: ${matched}`) });
  expect(answersOf(visitor.run)).toEqual(answersOf(sender.run));
});

test("a link asks for a private set, takes no cached answer, and opens without WebGPU, as its run file does", async () => {
  const sums = [1, 2].map((term) => ({ id: `s${term}`, question: `What is ${term} and 2?`, answer: `${term + 2}` }));
  const dataset = scratch("sums.jsonl", toJsonLines(sums));
  const experiment = {
    datasets: [{ source: dataset, mapping: { answerAs: "open-ended" } }],
    methods: [{ name: "eot-open", samples: 2, maxTokens: 2 }],
    shots: 0,
    limit: 1,
  };
  const sender = await command([scratch("open.json", JSON.stringify(experiment))]);
  expect(sender.run.arms.map(({ method }) => method)).toEqual(namesOf(true));
  // In the sender's own profile, where every answer is cached.
  const again = await command([linkIn(sender), "--dataset", dataset]);
  expect(again.stdout).toContain("Reproduction: 3 of 3 answers match.");
  // The toy writes no usable answer, so it is what it wrote that shows the runs to be the same.
  const written = ({ arms }) => arms.map(({ items }) => items[0].steps.map(({ text }) => text));
  expect(written(again.run)).toEqual(written(sender.run));
  expect(again.run.cost.computedTokens).toBe(sender.run.cost.computedTokens);

  const page = await visit([]);
  const home = page.url().replace(/#.*/, "");
  await page.goto("about:blank");
  const asked = [];
  page.context().on("request", (request) => asked.push(request.url()));
  await page.goto(home + new URL(linkIn(sender)).hash);
  await page.getByText("practice needs WebGPU, which this browser lacks").waitFor();
  expect(await page.getByRole("main").innerText()).toMatch(
    /sender's claim[^]*Greedy chain[^]*sums.jsonl is not in the link/,
  );
  expect(await page.getByRole("button", { name: "Replicate" }).isDisabled()).toBe(true);
  expect(asked.length).toBeGreaterThan(0);
  expect(asked.filter((url) => !url.startsWith(home) || /models\/|datasets\/|relay/.test(url))).toEqual([]);
  await expectAccessible(page);

  await page.getByLabel("Choose its questions").setInputFiles(scratch("other.jsonl", toJsonLines(sums.toReversed())));
  await page.getByText(/in other.jsonl are not those of the link's sums.jsonl/).waitFor();
  await page.getByLabel("Choose its questions").setInputFiles(scratch("sums.json", JSON.stringify(sums, null, 2)));
  await page.getByText("already in this browser").waitFor();

  await paste(page, linkIn(sender).slice(0, -40));
  await page.getByText("it breaks off 40 characters before its end").waitFor();
  await page.getByLabel("Open a run file").setInputFiles(scratch("run.json.gz", gzipSync(readFileSync(again.out))));
  await page.getByText("Reproduction: 3 of 3 answers match.").waitFor();
  await page.getByText(/What is \d and 2\?/).waitFor();
});
