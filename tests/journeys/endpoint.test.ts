// A model on a server that fails on purpose and lists five log-probabilities, through the command and the page.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findOrInstallBrowser } from "../../src/cli/browser/find-or-install.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { BUILDS } from "../support/builds.ts";
import { runnerIn, winnow } from "../support/command.ts";
import { fileServer } from "../support/hosts.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { failingOnce, FAULTS, refusal, mockServer } from "../support/mock-server.ts";
import { expectAccessible, exportRun, servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";

const KEY = "sk-Zq7wX9mK2vLp4Rt8";
const scratch = scratchFolder();
const command = runnerIn(scratch);
const visit = servedPage();
const site = await fileServer("/", () => `${BUILDS.scripted}/page`);
const dataset = scratch("set.jsonl", toJsonLines(questions(3, { options: 6 })));
const weigh = (text, position) => (text.startsWith("right") ? 20 : 10 - position);

/** The browser stores text in one byte a character, or in two. */
function filesHolding(text, folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter((path) => ["utf8", "utf16le"].some((encoding) => readFileSync(path).includes(text, 0, encoding)));
}

async function expectSound(run) {
  expect(run.arms.map(({ method, accuracy }) => [method, accuracy])).toEqual(
    ["standard", "eot", "sede", "debias"].map((method) => [method, 1]),
  );
  expect(run.arms[0].flags).toEqual({ "missing-label": 3 });
  expect(run.environment.gpu).toBeUndefined();
  expect(run.environment.endpoints).toMatchObject([{ chat: { asked: 5 }, prefill: "continue-final-message" }]);
  expect((await verifyRun(run)).problems).toEqual([]);
}

test.skipIf(process.platform === "win32")(
  "the command loses nothing, and neither it nor its browser keeps the key",
  async () => {
    const faults = Object.values(FAULTS);
    const server = await mockServer({ key: KEY, top: 5, weigh, fault: failingOnce(faults, faults.length) });
    const script = `#!/bin/sh\nenv > "${scratch("browser.env")}"\nexec "${await findOrInstallBrowser()}" "$@"\n`;
    writeFileSync(scratch("browser"), script, { mode: 0o755 });
    const flags = ["--endpoint", server.url, "--model", "big", "--timeout", "1", "--concurrency", "8"];
    const { code, stdout, stderr, run } = await command(
      [...flags, "--dataset", dataset, "--shots", "0", "--with-prompts"],
      {
        env: { WINNOW_API_KEY: KEY, WINNOW_BROWSER: scratch("browser") },
      },
    );
    expect(code, stderr).toBe(0);
    await expectSound(run);
    expect(stderr).toContain('flagged "missing-label"');

    expect(readFileSync(scratch("browser.env"), "utf8")).toContain("WINNOW_BROWSER");
    expect(filesHolding(server.url, scratch("profile"))).not.toEqual([]);
    expect(filesHolding(KEY, scratch(""))).toEqual([]);
    expect(stdout + stderr).not.toContain(KEY);
  },
);

test("the page needs no GPU, asks before it resumes, and forgets the key", async () => {
  const server = await mockServer({ key: KEY, top: 5, weigh });
  // The browser resolves no other name.
  server.url = server.url.replace("127.0.0.1", "localhost");
  const [flaky, answered] = [failingOnce([FAULTS.limited, FAULTS.cut], 2), new Set()];
  const giveOut = refusal(402, `No credit is left for ${KEY}`);
  server.habits.fault = (request) =>
    flaky(request) || (request.isQuestion && (answered.size < 10 ? void answered.add(request.text) : giveOut));
  const page = await visit(["--disable-gpu", "--disable-software-rasterizer"]);
  const addresses = [];
  page.on("framenavigated", (frame) => addresses.push(frame.url()));

  await page.getByRole("button", { name: "A server…" }).click();
  const [address, key] = [page.getByLabel("Server address"), page.getByLabel("Key, if it needs one")];
  await address.fill("http://localhost:1");
  await key.fill(KEY);
  await address.fill(server.url.replace("//", "//me:secret@"));
  await page.getByLabel("Its name for the model").fill("big");
  await page.getByText("The address cannot hold a user name").waitFor();
  expect(await page.evaluate(() => JSON.stringify({ ...sessionStorage }))).not.toContain("secret");
  await address.fill(server.url);
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByRole("alert").getByText("The key was entered for http://localhost:1.").waitFor();
  await page.getByRole("button", { name: "Use it for this address" }).click();
  await page.getByLabel("Requests at once").fill("1");
  await expectAccessible(page);
  await page.getByLabel("Questions from a file").setInputFiles(dataset);
  await page.getByLabel("Examples per prompt").fill("0");
  await page.getByLabel("The plan").getByText(server.url).waitFor();
  expect(server.requests).toEqual([]);

  await page.getByRole("button", { name: "Start" }).click();
  await page.getByText("No credit is left for [key]").waitFor();
  server.habits.fault = () => undefined;
  server.requests.length = 0;
  await page.reload();
  await page.getByRole("button", { name: "Resume" }).click();
  await page.getByRole("dialog").getByText(server.url).waitFor();
  expect(await key.inputValue()).toBe("");
  expect(server.requests).toEqual([]);
  await expectAccessible(page);
  await key.fill(KEY);
  await page.getByRole("button", { name: "Send them" }).click();
  await page.getByText("Run finished").waitFor();
  // Those that are asked again to see that the server has not changed.
  expect(server.questions().filter(({ text }) => answered.has(text))).toHaveLength(8);

  const run = await exportRun(page);
  await expectSound(run);
  await page.getByText("Stem of q0?").click();
  await page.locator(".bars").getByText("missing").first().waitFor();

  const stored = await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("winnow"));
    const stores = [...database.objectStoreNames].map((name) =>
      done(database.transaction(name).objectStore(name).getAll()),
    );
    return JSON.stringify([await Promise.all(stores), { ...sessionStorage }, { ...localStorage }, document.cookie]);
  });
  expect(stored).toContain(server.url);
  expect(stored + JSON.stringify([run, addresses]) + (await page.content())).not.toContain(KEY);
});

test("the page asks for an address that a link leaves out, and before a key travels unencrypted", async () => {
  const server = await mockServer({ path: "/t0ken", model: "/home/alice/big" });
  const flags = ["--endpoint", server.url, "--model", "/home/alice/big", "--methods", "standard", "--shots", "0"];
  const { stderr } = await command([...flags, "--dataset", dataset, "--link-questions"]);
  const page = await visit(["--disable-gpu", "--disable-software-rasterizer"]);
  await page.goto(page.url().replace(/#.*/, "") + /^Link: \S+?(#\S+)$/m.exec(stderr)[1]);
  await page.getByRole("button", { name: "Reproduce" }).click();

  await page.getByLabel("Server address").fill("http://gpu-box.invalid:8000");
  await page.getByLabel("Key, if it needs one").fill(KEY);
  await page.getByRole("button", { name: "Send them" }).click();
  await page.getByText("The key would travel unencrypted").waitFor();
  await expectAccessible(page);

  await page.getByLabel("Server address").fill(server.url.replace("127.0.0.1", "localhost"));
  await page.getByRole("button", { name: "Use it for this address" }).click();
  await page.getByRole("button", { name: "Send them" }).click();
  await page.getByText("Reproduction: 3 of 3 answers match.").waitFor();
  expect(JSON.stringify(await exportRun(page))).not.toContain("t0ken");

  await page.getByRole("button", { name: "Export", exact: true }).click();
  await page.getByLabel("Keep private addresses").check();
  await page.keyboard.press("Escape");
  expect(JSON.stringify(await exportRun(page))).toContain("t0ken");
});

test.runIf(ALL && process.platform === "linux")("with Ubuntu's snap, the command needs no --profile", async () => {
  const script = `#!/bin/sh\nexec "${await findOrInstallBrowser()}" "$@"\nexec /snap/bin/chromium "$@"\n`;
  writeFileSync(scratch("chromium-browser"), script, { mode: 0o755 });
  const flags = ["--endpoint", (await mockServer()).url, "--model", "big", "--dataset", dataset, "--shots", "0"];
  const env = { WINNOW_BROWSER: scratch("chromium-browser"), HOME: scratch("") };
  const { code, stderr } = await winnow(["run", ...flags, "--out", scratch("snap.json")], { env });
  expect(code, stderr).toBe(0);
  expect(JSON.parse(readFileSync(scratch("snap.json"), "utf8")).status).toBe("finished");
  expect(existsSync(scratch("snap/chromium/common/winnow-profile/Default/IndexedDB"))).toBe(true);
});

test.runIf(ALL)("a public site that may not reach a local server says so, and does not blame CORS", async () => {
  const server = await mockServer();
  const { port } = new URL(site.origin);
  const address = `http://winnow.example:${port}`;
  const browser = await chromium.launch({
    executablePath: await findOrInstallBrowser(),
    args: [
      "--host-resolver-rules=MAP winnow.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost",
      `--ip-address-space-overrides=127.0.0.1:${port}=public`,
      `--unsafely-treat-insecure-origin-as-secure=${address}`,
    ],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // This denies every permission.
  await page.context().grantPermissions([]);
  await page.goto(`${address}/#/`);
  await page.getByRole("button", { name: "A server…" }).click();
  await page.getByLabel("Server address").fill(server.url.replace("127.0.0.1", "localhost"));
  await page.getByLabel("Its name for the model").fill("big");
  await page.getByRole("button", { name: "Start" }).click();
  const problem = await page.getByText("the browser does not let this site reach").innerText();
  expect(problem).not.toContain("CORS");
  expect(server.requests).toEqual([]);

  await page.context().grantPermissions(["local-network-access"]);
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByText("Run finished").waitFor();
});
