import { readFileSync } from "node:fs";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { openHeadless } from "../../src/cli/browser/headless.ts";
import { seededRandom } from "../../src/core/random.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { ALL } from "../support/all.ts";
import { faultySite, killBrowserOf, launchOn, practiceFile, tableOf } from "../support/faults.ts";
import { confirmDeletion, expectAccessible } from "../support/page.ts";
import { distanceBetween, expectAtMost } from "../support/reference.ts";
import { scratchFolder } from "../support/scratch.ts";

const scratch = scratchFolder();
const PROFILE = scratch("profile");
const QUESTIONS = 12;
const OFFICIAL = "Qwen2.5-0.5B-Instruct-q4f32_1-MLC";

let site, browser, undisturbed, soundAnswers, answersInAll;

const button = (page, name) => page.getByRole("button", { name, exact: true });
const finished = (page) => page.getByText("Run finished").waitFor();
const answersIn = async (page) => new Map((await tableOf(page, "answers")).filter(([, { reply }]) => reply));
const recordIn = async (page) => (await tableOf(page, "runs"))[0]?.[1];

async function open(host, hash = "#/") {
  const page = await browser.newPage();
  await page.goto(`http://${host}.localhost:${site.port}/${hash}`);
  return page;
}

async function start(page, questions = QUESTIONS) {
  await page.getByRole("combobox", { name: "Questions from" }).selectOption("sample");
  await page.getByLabel("Questions to ask").fill(String(questions));
  await page.getByLabel("Examples per prompt").fill("1");
  await button(page, "Start").click();
}

async function saved(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

/** Through the Runs tab, where the newest run is first. */
async function runFileOf(page) {
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  return saved(page, () => button(page, "Export").first().click());
}

/** A run of fewer questions asks the first of them. */
function expectUndisturbed(what, run) {
  const count = run.experiment.limit;
  const expected = { arms: undisturbed.arms.map(({ items }) => ({ items: items.slice(0, count) })) };
  const answers = ({ arms }) => arms.map(({ items }) => items.map(({ id, answer, outcome }) => [id, answer, outcome]));
  expect(run.status).toBe("finished");
  expect(answers(run)).toEqual(answers(expected));
  expectAtMost(`${what}, from the undisturbed probabilities`, distanceBetween(run, expected), 0.001);
  if (count === QUESTIONS)
    expect([run.comparisons, run.cost.calls]).toEqual([undisturbed.comparisons, undisturbed.cost.calls]);
}

/** Every stored answer, and every step of a stored item, is that of the undisturbed run. */
async function expectNoNonsense(page) {
  const closeTo = (numbers) => numbers.map((number) => expect.closeTo(number, 2));
  const answers = await answersIn(page);
  expect(answers.size).toBeGreaterThan(0);
  for (const [key, { reply }] of answers)
    expect(reply.logMasses).toEqual(closeTo(soundAnswers.get(key).reply.logMasses));
  for (const [[, arm, position], { item }] of await tableOf(page, "items")) {
    const { steps } = undisturbed.arms[arm].items[position];
    const expected = steps.slice(0, item.steps.length).map(({ probabilities }) => closeTo(probabilities));
    expect(item.steps.map(({ probabilities }) => probabilities)).toEqual(expected);
  }
}

/** Resolves at the first event that `wanted` picks, and leaves the worker waiting there until `release`. */
function holdAt(wanted, seen = []) {
  return new Promise((resolve) => {
    site.onEvent = (event) => {
      seen.push(event);
      if (!wanted(event)) return "";
      site.onEvent = null;
      return new Promise((release) => resolve((order = "") => release(order)));
    };
  });
}

/** Picks the nth logits or answer after the first answer. */
function nthOfAsking(nth, kind) {
  let asking = false;
  return (event) => (asking ||= event.kind === "answer") && event.kind === kind && --nth === 0;
}

beforeAll(async () => {
  [site, browser] = await Promise.all([faultySite(), launchOn(PROFILE)]);
  const page = await open("calm");
  await start(page);
  await finished(page);
  undisturbed = await runFileOf(page);
  soundAnswers = await answersIn(page);
  answersInAll = soundAnswers.size;
  await page.close();
});
afterEach(async () => {
  site.onEvent = site.onRequest = null;
  for (const page of browser.pages().slice(1)) await page.close();
});
afterAll(async () => {
  await browser?.close();
  site?.close();
});

test.runIf(ALL)(
  "twenty kills at seeded random points lose only the calls in flight",
  { timeout: 480_000 },
  async () => {
    const random = seededRandom("kills");
    const repeated = (counts) => Object.entries(counts).flatMap(([name, count]) => Array(count).fill(name));
    const kinds = random.shuffle(repeated({ worker: 6, reload: 4, close: 4, crash: 3, browser: 3 }));
    const stages = random.shuffle(repeated({ preparing: 2, downloading: 3, loading: 2, checking: 3, asking: 10 }));
    const stalled = (file, bytes) =>
      new Promise((resolve) => {
        site.onRequest = ({ url }, response) => {
          if (!url.endsWith(file)) return false;
          site.onRequest = null;
          response.write(practiceFile(file).subarray(0, bytes), () => resolve(() => response.destroy()));
          return true;
        };
      });
    let stored = new Map();
    let elevenths = 0;
    const reach = {
      preparing: () => stalled("tensor-cache.json", 1 + random.below(500)),
      downloading: () => stalled("model.safetensors", 1 + random.below(300_000)),
      loading: (seen) => holdAt(({ kind }) => kind === "device", seen),
      checking: (seen, nth = 1 + random.below(3)) => holdAt(({ kind }) => kind === "logits" && --nth === 0, seen),
      // After each eleventh of the run: in a pass, or while its answers are being stored.
      asking(seen) {
        const mark = (++elevenths * answersInAll) / 11;
        // Near the end, one more pass might leave nothing for the next kill.
        const kind = random.below(2) && elevenths <= 7 ? "logits" : "answer";
        const least = 2 + random.below(8);
        let given = 0;
        return holdAt((event) => {
          if (event.kind === "answer") given++;
          const due = Math.min(answersInAll, Math.max(mark, stored.size + least));
          return event.kind === kind && stored.size + given >= due;
        }, seen);
      },
    };

    let page = await open("kills", "#/library");
    const kill = {
      worker: () => page.evaluate(() => window.workers.at(-1).terminate()),
      reload: () => page.reload(),
      close: () => page.close(),
      async crash() {
        const session = await browser.newCDPSession(page);
        await Promise.all([page.waitForEvent("crash"), void session.send("Page.crash").catch(() => undefined)]);
      },
      async browser() {
        await Promise.all([browser.waitForEvent("close"), killBrowserOf(PROFILE)]);
        browser = await launchOn(PROFILE);
      },
    };
    async function goOn() {
      await page.close().catch(() => undefined);
      page = await open("kills", "#/library");
      await page.getByRole("region", { name: "Runs" }).waitFor();
      if (await recordIn(page)) {
        await page.getByText(/ answers · interrupted/).waitFor();
        return () => button(page, "Resume").click();
      }
      return () =>
        page
          .getByRole("link", { name: "New run" })
          .click()
          .then(() => start(page));
    }

    const deaths = [];
    let begin = await goOn();
    let seen = [];
    let reached = reach[stages[0]](seen);
    for (const [index, kind] of kinds.entries()) {
      await begin();
      const release = await reached;
      const events = seen;
      await kill[kind]();
      release();
      reached = reach[stages[index + 1]]?.((seen = []));
      // A killed worker is replaced without the user.
      begin = kind === "worker" ? () => page.getByText("cut off: its worker stopped").waitFor() : await goOn();

      const [now, record] = [await answersIn(page), await recordIn(page)];
      expect([...now]).toEqual(expect.arrayContaining([...stored]));
      const given = events.filter(({ kind }) => kind === "answer");
      expect(given.filter(({ key }) => stored.has(key))).toEqual([]);
      const lastStored = events.findLastIndex(({ key }) => now.has(key));
      const unstored = given.length > 0 ? events.slice(lastStored < 0 ? events.indexOf(given[0]) : lastStored) : [];
      deaths.push({
        kind,
        stage: stages[index],
        stored: now.size,
        done: record?.progress.done,
        answersLost: given.filter(({ key }) => !now.has(key)).length,
        passesLost: unstored.filter(({ kind }) => kind === "logits").length,
      });
      stored = now;
    }
    await begin();
    await finished(page);
    console.table(deaths);

    const run = await runFileOf(page);
    expectUndisturbed("twenty kills", run);
    expect((await verifyRun(run)).problems).toEqual([]);
    expect(await page.getByRole("checkbox").count()).toBe(1);
    expect([...(await answersIn(page))]).toEqual(expect.arrayContaining([...stored]));
    expect(new Set(deaths.map(({ stored }) => stored)).size).toBeGreaterThanOrEqual(9);
    expect(stored.size).toBeGreaterThan(answersInAll / 2);
    expect(new Set(deaths.map(({ done }) => done)).size).toBeGreaterThanOrEqual(4);
    expectAtMost("most passes lost to a kill", Math.max(...deaths.map(({ passesLost }) => passesLost)), 2);
  },
);

test.runIf(ALL)(
  "a run gets through dropped downloads, a destroyed device, nonsense and a hang, and no other tab disturbs it",
  async () => {
    const weights = practiceFile("model.safetensors");
    const starts = [];
    site.onRequest = ({ url, headers }, response) => {
      if (!url.endsWith(".safetensors") || starts.length === 5) return false;
      const from = Number(/\d+/.exec(headers.range ?? "0")[0]);
      response.writeHead(from > 0 ? 206 : 200, {
        "Content-Length": weights.length - from,
        "Content-Range": `bytes ${from}-${weights.length - 1}/${weights.length}`,
      });
      if (starts.push(from) === 5) response.end(weights.subarray(from));
      else response.write(weights.subarray(from, from + 50_000), () => setTimeout(() => response.destroy(), 200));
      return true;
    };
    const page = await browser.newPage();
    await page.clock.install();
    await page.goto(`http://faults.localhost:${site.port}/#/`);
    await page.evaluate(() => void (navigator.storage.persist = async () => (window.askedToPersist = true)));
    let held = holdAt(nthOfAsking(1, "logits"));
    await start(page);
    let release = await held;
    expect(starts).toHaveLength(5);
    expect(starts.at(-1)).toBeGreaterThan(0);
    expect(await page.evaluate(() => window.askedToPersist)).toBe(true);

    // A pause of any length is no hang.
    await button(page, "Pause").click();
    release();
    const other = await open("faults", "#/library");
    await other.getByText("under way in another tab").waitFor();
    const { calls } = (await recordIn(other)).cost;
    expect(await button(other, "Resume").count()).toBe(0);
    await button(other, "Delete").first().click();
    await confirmDeletion(other);
    await other.getByText("That run is under way in another tab").waitFor();
    await other.getByRole("link", { name: "New run" }).click();
    await start(other, 1);
    await other.getByText("A run is under way in another tab").waitFor();
    await other.close();
    for (let step = 0; step < 14; step++) await page.clock.runFor(50_000);
    expect((await recordIn(page)).cost.calls).toBeLessThanOrEqual(calls + 1);

    held = holdAt(nthOfAsking(2, "logits"));
    await button(page, "Resume").click();
    (await held)("garble, then lose the device");
    await page.getByText(/the GPU failed. It goes on from where it was, with at most \d+ tokens/).waitFor();
    await expectAccessible(page);

    (await holdAt(nthOfAsking(2, "logits")))("garble with an error");
    release = await holdAt(({ kind }) => kind === "device");
    await expectNoNonsense(page);
    held = holdAt(nthOfAsking(2, "logits"));
    release();

    (await held)("hang");
    const hung = page.getByText("cut off: its worker hung");
    await page.clock.fastForward("08:00:00");
    await page.clock.runFor(10_000);
    expect(await hung.count()).toBe(0);
    while ((await hung.count()) === 0) await page.clock.runFor(20_000);

    await finished(page);
    expect(await page.getByLabel("Notes").innerText()).toMatch(
      /restarted 3 times.*GPU failed \(2\), its worker hung \(1\)/,
    );
    const run = await runFileOf(page);
    expectUndisturbed("dropped downloads, a destroyed device, nonsense and a hang", run);
    expect(run.restarts.map(({ cause }) => cause)).toEqual(["gpu", "gpu", "hang"]);
    expect(run.environment.models).toMatchObject([{ strategy: "rewind" }]);
    expect(run.restarts[1].largestChunk).toBeLessThan(run.restarts[0].largestChunk);
    expect(run.cost.passes).toBeGreaterThan(undisturbed.cost.passes);
  },
);

test.runIf(ALL)(
  "a tab that closes before the GPU has reported its error keeps nothing that was computed with it",
  async () => {
    const page = await open("closed");
    const held = holdAt(nthOfAsking(1, "logits"));
    await start(page, 4);
    const release = await held;
    site.onEvent = ({ kind }) => (kind === "logits" ? "garble" : "");
    release("garble with an error that is not reported yet");
    // Time enough to store those answers, and many more.
    await page.waitForTimeout(2000);
    await page.close();
    site.onEvent = null;

    const again = await open("closed", "#/library");
    await again.getByText(/ answers · interrupted/).waitFor();
    await expectNoNonsense(again);
    await button(again, "Resume").click();
    await finished(again);
    expectUndisturbed("a tab closed before a fault was reported", await runFileOf(again));
  },
);

test.runIf(ALL)("damaged model files are replaced, and a full quota pauses a run until room is made", async () => {
  const page = await browser.newPage();
  const origin = `http://full.localhost:${site.port}`;
  const session = await browser.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 30e6 });
  await page.goto(`${origin}/#/`);
  const putAnswer = (key, bytes) =>
    page.evaluate(
      async ([key, bytes]) => {
        // Random, since values are compressed.
        const reply = new Float32Array(bytes / 4).map(Math.random);
        const opening = indexedDB.open("winnow");
        await new Promise((resolve) => (opening.onsuccess = resolve));
        const transaction = opening.result.transaction("answers", "readwrite");
        transaction.objectStore("answers").put({ reply, storedAt: 0 }, key);
        opening.result.close();
        return new Promise(
          (resolve) => (transaction.oncomplete = transaction.onabort = () => resolve(transaction.error?.name)),
        );
      },
      [key, bytes],
    );
  const model = page.getByRole("combobox", { name: "Model", exact: true });
  await model.selectOption(OFFICIAL);
  await button(page, "Download now").click();
  await page.getByText("It is downloaded.", { exact: true }).waitFor();
  await page.evaluate(async () => {
    const cache = await caches.open("webllm/model");
    const key = (await cache.keys()).find(({ url }) => url.endsWith(".safetensors"));
    const kept = await cache.match(key);
    const bytes = new Uint8Array(await kept.arrayBuffer());
    bytes[50_000] ^= 1;
    await cache.put(key, new Response(bytes, kept));
    // An empty module with no hash passes every check.
    const libraries = await caches.open("webllm/wasm");
    await libraries.put((await libraries.keys())[0], new Response(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)));
  });
  site.relayed.length = 0;
  await start(page, 1);
  await button(page, "Clear its files and try again").waitFor();
  expect(site.relayed).toEqual(["model.safetensors"]);
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await button(page, `Delete ${OFFICIAL}`).click();
  expect(await page.getByRole("alertdialog").innerText()).toContain("1 unfinished run cannot be resumed without it");
  await button(page, "Keep it").click();
  await page.goBack();
  await button(page, "Clear its files and try again").click();
  await finished(page);
  expectUndisturbed("damaged files", await runFileOf(page));

  await putAnswer("spare", 4);
  await page.getByRole("link", { name: "New run" }).click();
  await model.selectOption("practice");
  const reached = holdAt(nthOfAsking(2, "logits"));
  await start(page);
  const release = await reached;
  const { usage } = await session.send("Storage.getUsageAndQuota", { origin });
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: usage + 20_000 });
  // Chromium goes by the room that it last saw for half a minute, or until a write is larger than that.
  expect(await putAnswer("too large", 40e6)).toBe("QuotaExceededError");
  release();

  const notice = page.getByRole("region", { name: "Storage is full" });
  await notice.waitFor();
  await expectAccessible(page);
  expect((await answersIn(page)).has("spare")).toBe(false);
  const soFar = await saved(page, () => button(page, "Save everything so far").click());
  const stored = (await tableOf(page, "runs")).find(([id]) => id === soFar.id)[1];
  expect(soFar.cost.calls).toBeGreaterThan(stored.cost.calls);
  expect((await verifyRun(soFar)).problems).toEqual([]);

  await notice.getByRole("link", { name: "Make room" }).click();
  await button(page, `Delete ${OFFICIAL}`).click();
  await confirmDeletion(page);
  await page.getByRole("region", { name: "Downloaded models" }).getByText("None yet.").waitFor();
  // Chromium takes its time to count freed room, so the disk is made larger too, and a user may have to ask twice.
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 100e6 });
  const ended = page.getByText(`${4 * QUESTIONS} of ${4 * QUESTIONS} answers · finished`);
  for (; !(await ended.isVisible()); await ended.or(notice).waitFor()) {
    await button(page, "Go on").click();
    await page.waitForTimeout(1000);
  }
  expectUndisturbed("a full quota", await runFileOf(page));
  expect(await page.getByRole("checkbox").count()).toBe(2);
});

test("the command's run that bypasses the cache survives its browser, and a stop, computing nothing twice", async () => {
  await browser.close();
  const profile = scratch("command");
  const told = [];
  let act = null;
  const headless = await openHeadless({
    page: "dist/page",
    profile,
    onProgress({ stage, fraction, lines = [] }) {
      told.push(...lines);
      if (stage === "asking") act?.(fraction);
    },
  });
  const experiment = { ...undisturbed.experiment, limit: 3 };
  async function fileOf({ id }) {
    await headless.save(id, scratch("run.json"));
    return JSON.parse(readFileSync(scratch("run.json"), "utf8"));
  }
  try {
    act = (first) => {
      if (first === 0) return;
      killBrowserOf(profile);
      act = (fraction) => fraction > first && headless.stop();
    };
    const stopped = await headless.run(experiment, [], { reuse: false });
    expect(stopped).toMatchObject({ status: "stopped", restarts: [{ cause: "browser" }] });
    expect(told).toContainEqual(expect.stringMatching(/the browser quit. It goes on/));

    const before = (await fileOf(stopped)).arms.flatMap(({ items, uncounted = [] }) => [...items, ...uncounted]);
    const ended = before.filter(({ outcome }) => outcome === "answered");
    expect(ended.length).toBeGreaterThan(1);

    act = null;
    const run = await fileOf(await headless.run(experiment, [], { reuse: false }));
    expect(run.id).toBe(stopped.id);
    expectUndisturbed("the command with --no-reuse", run);
    expect(run.cost.computedTokens).toBe(run.cost.promptTokens);
    // An item that was computed again would have taken another time.
    expect(run.arms.flatMap(({ items }) => items)).toEqual(expect.arrayContaining(ended));
    expect(await headless.cleanUp({ models: [], answers: false, runs: false })).toMatchObject({
      runs: 1,
      answers: 0,
      persistent: true,
    });
  } finally {
    await headless.close();
  }
});
