// The static build on a plain file server. The tests share one browser, and each goes on from the one before.
import { execFile } from "node:child_process";
import { appendFileSync, cpSync, readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { BlobReader, TextWriter, ZipReader } from "@zip.js/zip.js";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { sha256 } from "../../src/io/hash.ts";
import { csvRecords } from "../support/csv.ts";
import { fileServer, host, hub } from "../support/hosts.ts";
import { expectAccessible, exported, exportRun } from "../support/page.ts";
import { scratchFolder } from "../support/scratch.ts";

const BASE = "/lab/my%20tools/winnow/";
const MODEL = "/someone/toy/resolve/main/";
const DATA = "/datasets/someone/quiz/resolve/main/test.jsonl";
const PRACTICE = "public/models/practice";
const WAIT = { timeout: 60_000 };

const scratch = scratchFolder();
let deployed = "dist/page";
const site = await fileServer(BASE, () => deployed);
const modelFiles = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"];
const publisher = await hub(
  new Map([
    ...modelFiles.map((name) => [MODEL + name, readFileSync(`${PRACTICE}/${name}`)]),
    [DATA, readFileSync("public/datasets/practice/questions.jsonl")],
  ]),
);
const third = await host((_, response) =>
  response.writeHead(200, { "Access-Control-Allow-Origin": "*", "Content-Type": "text/javascript" }).end(),
);

let browser;
let page;
const problems = [];

beforeAll(async () => {
  browser = await chromium.launchPersistentContext("", {
    executablePath: await findOrInstallBrowser(),
    args: [
      "--enable-unsafe-webgpu",
      "--use-webgpu-adapter=swiftshader",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost",
      // The browser's own record, taken below pages and workers of every kind.
      `--log-net-log=${scratch("requests.json")}`,
    ],
  });
  browser.setDefaultTimeout(120_000);
  browser.on("weberror", (error) => problems.push(String(error.error())));
  page = browser.pages()[0];
  // The console says nothing of an eval that was tried and caught.
  const devtools = await browser.newCDPSession(page);
  devtools.on("Audits.issueAdded", ({ issue }) => {
    const violation = issue.details.contentSecurityPolicyIssueDetails;
    if (violation) problems.push(`${violation.violatedDirective} ${violation.contentSecurityPolicyViolationType}`);
  });
  await devtools.send("Audits.enable");
  // Nor do a worker's violations reach that.
  page.on("console", (message) => message.text().startsWith("worker: ") && problems.push(message.text()));
  page.on("worker", (worker) => {
    const listen = () =>
      addEventListener("securitypolicyviolation", ({ blockedURI }) => console.log(`worker: ${blockedURI}`));
    worker.evaluate(listen).catch(() => undefined);
  });
});
afterAll(() => browser.close());

const button = (name) => page.getByRole("button", { name, exact: true });
const keptReleases = (tab) =>
  tab.evaluate(async () => (await caches.keys()).filter((name) => name.startsWith("winnow-site")).length);

async function start(limit) {
  await page.getByLabel("Questions to ask").fill(String(limit));
  await page.getByLabel("Examples per prompt").fill("0");
  await button("Start").click();
}

test("after one visit it runs, draws and exports with its host gone", async () => {
  // A mail program has encoded the link's "#", so the host finds no such page.
  const mailed =
    site.origin + BASE + encodeURIComponent(/#\S+/.exec(readFileSync("tests/fixtures/link-v1.txt", "utf8"))[0]);
  await page.goto(mailed);
  await page.getByText("This is the sender's claim").waitFor();
  // Even the first visit's worker has threads and a policy. After a turn, since the debugger's own may use eval.
  const inFirstWorker = `new Promise((resolve) => setTimeout(resolve)).then(() => [crossOriginIsolated, eval("1")]).catch(() => [crossOriginIsolated, "refused"])`;
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  expect(await page.workers().at(-1).evaluate(inFirstWorker)).toEqual([true, "refused"]);
  await expect.poll(() => problems).toContain("worker: eval");
  problems.length = 0;
  await page.getByRole("link", { name: "New run" }).click();
  await page.getByText("Winnow works offline").waitFor();
  site.isDown = true;
  const other = await browser.newPage();
  await other.goto(`${site.origin}${BASE.slice(0, -1)}#/`);
  await other.getByText("Check-up: 216 questions").waitFor();
  await other.goto(mailed);
  await other.getByText("This is the sender's claim").waitFor();
  await other.getByRole("link", { name: "Write a method" }).click();
  await other.getByText("run-off loads").waitFor();
  await other.close();
  await (await browser.newCDPSession(page)).send("Network.clearBrowserCache");
  // This worker has yet to load its CSV reader.
  await page.getByLabel("Questions from a file").setInputFiles(scratch("one.csv", "question,A,B,answer\nOne?,x,y,A\n"));
  await page.getByText("Check-up: 1 question").waitFor();
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  await page.getByText("Check-up: 216 questions").waitFor();
  await start(2);
  await page.getByText("Run finished").waitFor();

  const [image] = await Promise.all([page.waitForEvent("download"), button("Save PNG").click()]);
  expect(readFileSync(await image.path()).toString("latin1", 1, 4)).toBe("PNG");

  await button("Export").click();
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  const { arms, questions } = await exportRun(page);
  expect(arms.map(({ outcomes }) => outcomes)).toEqual(Array(4).fill({ answered: 2 }));
  const zip = new ZipReader(new BlobReader(new Blob([await exported(page, "lm-evaluation-harness")])));
  const entries = await zip.getEntries();
  expect(entries).toHaveLength(5);
  const [sample] = (await entries[1].getData(new TextWriter())).split("\n");
  const { arg_0: prompt } = JSON.parse(sample).arguments.gen_args_0;
  expect(prompt).toContain(questions[0].stem);
  expect(prompt).toContain("<|im_start|>user");
  expect(problems).toEqual([]);
});

test("a run with its model and data on a second origin goes on through a deployment", async () => {
  const next = await nextRelease();
  site.isDown = false;
  await page.goto(site.origin + BASE);
  await page.getByRole("link", { name: "New run" }).click();
  await page.getByText("Winnow works offline").waitFor();
  await button("Your own weights…").click();
  await page.getByLabel("A model on Hugging Face").fill(publisher.origin + MODEL);
  await page.keyboard.press("Enter");
  await page.getByText("runs on the compiled model of practice").first().waitFor();
  await page.getByRole("group", { name: "Scored questions" }).getByRole("button", { name: "From the web" }).click();
  await page.getByLabel("A file's address").fill(publisher.origin + DATA);
  await page.keyboard.press("Enter");
  await page.getByText("Check-up: 216 questions").waitFor();
  // From inside the page, so that the run cannot finish first.
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const pause = [...document.querySelectorAll("button:enabled")].find(({ textContent }) => textContent === "Pause");
      if (!pause || !/^[1-9]\d* of/.test(document.querySelector(".status").textContent)) return;
      observer.disconnect();
      pause.click();
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await start(4);
  await page.getByText("Run paused").waitFor();

  deployed = next;
  site.asked.length = 0;
  const newTab = await browser.newPage();
  await newTab.goto(`${site.origin}${BASE}#/`);
  expect(readdirSync(`${next}/assets`)).toContain(
    (await newTab.locator("script").last().getAttribute("src")).replace("./assets/", ""),
  );
  await newTab.getByText("Winnow works offline").waitFor();
  await page.getByText("A newer version of Winnow is ready. This run goes on").waitFor();
  // Those in `assets` have new names.
  expect(site.asked.filter((path) => /\/models\/.*\.wasm$/.test(path))).toEqual([
    `${BASE}models/practice/library.wasm`,
  ]);

  // The page now needs a new worker, and the scripts for exporting, which it has not loaded yet.
  await page.bringToFront();
  await page
    .workers()
    .at(-1)
    .evaluate(() => void (GPUQueue.prototype.submit = () => self.close()));
  await button("Resume").click();
  await page.getByText("Run finished").waitFor();
  const { experiment, environment, restarts } = await exportRun(page);
  expect(restarts).toHaveLength(1);
  expect(experiment).toMatchObject({
    models: [{ name: publisher.origin + MODEL }],
    datasets: [{ source: publisher.origin + DATA }],
  });
  expect(environment.models[0].library).toBe(await sha256(readFileSync(`${PRACTICE}/library.wasm`)));
  const rows = csvRecords((await exported(page, "CSV by question")).toString().slice(1));
  expect(rows.map(({ outcome }) => outcome)).toEqual(Array(16).fill("answered"));
  expect(publisher.asked).toEqual(
    expect.arrayContaining([`/cdn${MODEL}model.safetensors`, `/api/resolve-cache${DATA}`]),
  );
  expect(problems).toEqual([]);

  expect(await keptReleases(newTab)).toBe(2);
  await button("Reload").click();
  await page.getByText("Winnow works offline").waitFor();
  await page.getByText("Run finished").waitFor();
  await expect.poll(() => keptReleases(newTab), WAIT).toBe(1);
});

test("the policy blocks foreign and inline code, in the page and in its worker", async () => {
  const inPage = await page.evaluate(async (origin) => {
    document.head.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
    await new Promise((resolve) => setTimeout(resolve));
    const evaluated = await (async () => eval("true"))().catch(() => false);
    const fetched = await fetch(`${origin}/from-page`).then(Boolean, () => false);
    return { ran: window.ran === true, evaluated, fetched };
  }, third.origin);
  expect(inPage).toEqual({ ran: false, evaluated: false, fetched: false });

  // As text, since Vitest rewrites import(); and after a turn, since the debugger's own may use eval.
  const inWorker = await page.workers()[0].evaluate(`(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    const tries = [() => eval("1"), () => import("${third.origin}/code.js"), () => fetch("${third.origin}/from-worker")];
    return (await Promise.allSettled(tries.map(async (attempt) => attempt()))).map(({ status }) => status);
  })()`);
  expect(inWorker).toEqual(["rejected", "rejected", "fulfilled"]);
  expect(third.asked).toEqual(["/from-worker"]);
  // The earlier tests' empty lists would have had any of these.
  const raised = [
    "script-src-elem kInlineViolation",
    "script-src kEvalViolation",
    "connect-src kURLViolation",
    "worker: eval",
  ];
  await expect.poll(() => problems, WAIT).toEqual(expect.arrayContaining(raised));
});

test("all its requests went to those two origins, but for the one just made to a third", async () => {
  await browser.close();
  const { constants, events } = JSON.parse(readFileSync(scratch("requests.json"), "utf8"));
  const urls = events
    .filter(({ type, params }) => type === constants.logEventTypes.URL_REQUEST_START_JOB && params?.url)
    // The browser has errands of its own, which no origin starts.
    .filter(({ params }) => [site.origin, "null"].includes(params.initiator))
    .map(({ params }) => params.url);
  const to = ({ origin }) => urls.filter((url) => new URL(url).origin === origin);
  console.log(`Requests: ${to(site).length} to the site, ${to(publisher).length} to the publisher.`);
  expect(urls.filter((url) => ![...to(site), ...to(publisher)].includes(url))).toEqual([`${third.origin}/from-worker`]);
  expect(to(site).filter((url) => !`${url}/`.startsWith(site.origin + BASE))).toEqual([]);
  expect(new Set(to(publisher).map((url) => new URL(url).pathname))).toEqual(new Set(publisher.asked));
});

/** A real build in which every script has another name, and the practice model's library other bytes. */
async function nextRelease() {
  const [publicDir, outDir] = [scratch("public"), scratch("next")];
  cpSync("public", publicDir, { recursive: true });
  const emptyCustomSection = Buffer.from([0, 2, 1, 120]);
  appendFileSync(`${publicDir}/models/practice/library.wasm`, emptyCustomSection);
  const rolldownOptions = { output: { hashCharacters: "hex" } };
  const config = { publicDir, logLevel: "error", build: { outDir, rolldownOptions }, worker: { rolldownOptions } };
  const script = `(await import("vite")).build(${JSON.stringify(config)})`;
  const env = { ...process.env, NODE_ENV: undefined };
  await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], { env });
  const old = readdirSync("dist/page/assets");
  expect(readdirSync(`${outDir}/assets`).filter((name) => old.includes(name))).toEqual([]);
  return outDir;
}
