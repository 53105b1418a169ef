// Seeded sequences of form actions and reloads. Each is followed by Start, whose experiment must be the one shown.
import { expect, test } from "vitest";
import { seeds } from "../../src/core/random.ts";
import { ALL } from "../support/all.ts";
import { toJsonLines } from "../support/json-lines.ts";
import { mockServer } from "../support/mock-server.ts";
import { servedPage } from "../support/page.ts";
import { questions } from "../support/runs.ts";

const visit = servedPage();
const SEEDS = ALL ? [1, 2, 3, 4] : [1];
const [STARTS, ACTIONS_PER_START] = [ALL ? 6 : 3, 10];

const TITLES = { standard: "Standard", eot: "EoT", sede: "SEDE", debias: "DEBIAS", cyclic: "Cyclic", pride: "PriDe" };
const TYPED = {
  "Questions to ask": ["", "3", "15", "500"],
  "Examples per prompt": ["0", "1, 2", "5"],
  Repeats: ["", "1", "3"],
  Seed: ["", "7", "12"],
  "Context (tokens)": ["", "512"],
  Instruction: ["Pick one.", "Choose."],
};

const select = (page, name) => page.getByRole("combobox", { name, exact: true });

/** Keeps the experiment that the page gives its worker, and withholds the message: most presets cannot run here. */
function captureStart() {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    const [subject, name, , experiment] = message.argumentList?.map(({ value }) => value) ?? [];
    if (subject === "session" && name === "run") window.started = experiment;
    else postMessage.call(this, message, ...rest);
  };
}

/** Reads the fields as a user sees them. */
function readForm() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const field = (label, within) =>
    all("label.field", within).find((f) => f.firstChild.textContent === label)?.lastChild;
  const shown = (label) => field(label)?.selectedOptions[0].textContent;
  const chips = (label) =>
    all("button", document.querySelector(`[aria-label="${label}"]`).parentElement).map((chip) =>
      chip.ariaLabel.slice(7),
    );
  const texts = ["Questions to ask", "Examples per prompt", "Repeats", "Seed", "Context (tokens)", "Instruction"];
  return {
    ...Object.fromEntries(texts.map((label) => [label, field(label).value || field(label).placeholder])),
    preset: shown("Preset"),
    size: shown("Size"),
    layout: shown("Prompt layout"),
    models: [
      field("Model").value.startsWith("server") ? shown("Model") : field("Model").value,
      ...chips("Add a model"),
    ],
    addresses: all(".server-form").map((form) => field("Server address", form).value),
    datasets: [field("Questions from").value, ...chips("Add a set")],
    ticked: all(".method > .check :checked").map((box) => box.closest(".method").dataset.method),
    variants: all(".method .variant").length,
    baseline: shown("Baseline, which the others are tested against"),
    contestSizes: all("[data-method=sede] .variant")
      .map((variant) => field("Options in each contest", variant))
      .map((input) => input.value || input.placeholder),
  };
}

async function reload(page) {
  await page.locator("select:enabled").first().waitFor();
  const before = await page.evaluate(readForm);
  await page.reload();
  await expect.poll(() => select(page, "Preset").isEnabled(), { timeout: 20_000 }).toBe(true);
  await expect.poll(() => page.evaluate(readForm), { timeout: 20_000 }).toEqual(before);
}

function actionsOf(page, pick, address) {
  const pickFrom = async (name) => {
    const values = await select(page, name)
      .locator("option:enabled")
      .evaluateAll((all) => all.map((o) => o.value));
    if (values.length > 0) await select(page, name).selectOption(pick(values));
  };
  const click = async (locator) => {
    const found = await locator.all();
    if (found.length > 0) await pick(found).click();
  };
  async function type() {
    const label = pick(Object.keys(TYPED));
    await page.getByLabel(label, { exact: true }).fill(pick(TYPED[label]));
  }
  return {
    type,
    typeAgain: type,
    reload: () => reload(page),
    preset: () =>
      select(page, "Preset").selectOption(pick(["quick", "position-bias", "eot-table-2", "sede-contest-size", ""])),
    size: () => pickFrom("Size"),
    layout: () => pickFrom("Prompt layout"),
    model: () => select(page, "Model").selectOption(pick(["practice", "Llama-3.2-1B-Instruct-q4f32_1-MLC"])),
    search: async () => {
      await page.getByLabel("Search").fill(pick(["phi", "smol"]));
      await page.getByLabel("Search").fill("");
    },
    addModel: () => pickFrom("Add a model"),
    addSet: () => pickFrom("Add a set"),
    removeChip: () => click(page.locator(".chips button[aria-label^=Remove]")),
    set: () => select(page, "Questions from").selectOption(pick(["practice", "sample"])),
    tick: () => page.getByRole("checkbox", { name: pick(Object.values(TITLES)), exact: true }).click(),
    baseline: () => pickFrom("Baseline, which the others are tested against"),
    async contestSize() {
      const inputs = await page.locator("[data-method=sede]").getByLabel("Options in each contest").all();
      if (inputs.length === 1) await inputs[0].fill(pick(["", "3", "4"]));
    },
    async file() {
      const buffer = Buffer.from(toJsonLines(questions(20, { prefix: pick(["a", "b"]) })));
      await page.getByLabel("Questions from a file").setInputFiles({ name: "q.jsonl", mimeType: "text/plain", buffer });
      await page.getByText("Check-up: 20 questions").waitFor();
    },
    async server() {
      await page.getByRole("button", { name: "A server…" }).click();
      await page
        .getByRole("combobox", { name: "Model", exact: true })
        .getByText("A server")
        .waitFor({ state: "attached" });
      await page.getByLabel("Server address").first().fill(address);
      await page
        .getByLabel("Its name for the model")
        .first()
        .fill(pick(["big", "small"]));
    },
    async leave() {
      await page.getByRole("link", { name: "Runs", exact: true }).click();
      await page.getByRole("link", { name: "New run" }).click();
      await select(page, "Preset").waitFor();
    },
  };
}

/** Makes the draft one that can start, as a user would. */
async function mend(page) {
  const { datasets, ticked } = await page.evaluate(readForm);
  if (!/practice|sample|q\.jsonl/.test(datasets[0])) await select(page, "Questions from").selectOption("sample");
  if (ticked.length === 0) await page.getByRole("checkbox", { name: "SEDE", exact: true }).check();
  // The paper's size has models that this GPU cannot run.
  const bar = page.locator(".start-bar .hint");
  for (let text; (text = /^(.*) cannot run in this browser/.exec(await bar.innerText()));) {
    const chip = page.getByRole("button", { name: `Remove ${text[1]}` });
    await ((await chip.count()) > 0 ? chip.click() : select(page, "Model").selectOption("practice"));
  }
  await bar.getByText(" · ").waitFor();
}

function expectSame(started, form, bar) {
  const numbers = (text) => (text === "options" ? [text] : text.split(",").map(Number));
  expect(started).toMatchObject({
    limit: form["Questions to ask"] === "all" ? null : Number(form["Questions to ask"]),
    shots: numbers(form["Examples per prompt"]),
    repeats: Number(form.Repeats),
    seed: Number(form.Seed),
    context: Number(form["Context (tokens)"]),
    instruction: form.Instruction,
    layout: form.layout,
  });
  const { models, datasets, methods, limit, repeats } = started;
  expect(models.map(({ name }) => name)).toEqual(form.models);
  expect(models.flatMap(({ endpoint }) => endpoint ?? [])).toEqual(form.addresses);
  expect(datasets.map(({ source }) => source)).toEqual(
    form.datasets.map((shown) => shown.replace(/^\w{64} | \(.*/, "")),
  );
  expect(form.datasets[0]).toContain(datasets[0].pin ?? "");
  expect(new Set(methods.map(({ name }) => name))).toEqual(new Set(form.ticked));
  expect(methods).toHaveLength(form.variants);
  expect(methods.filter(({ name }) => name === "sede").map((sede) => String(sede.contestSize))).toEqual(
    form.contestSizes,
  );
  const baseline = TITLES[methods[0].name];
  if (methods.length > 1) expect(form.baseline).toContain(baseline);
  expect(started.preset === undefined).toBe(form.preset === "None");

  const [model, set, count, ...rest] = bar.split(" · ");
  expect(model.toLowerCase()).toContain(
    models.length > 1 ? `${models.length} models` : models[0].name.slice(0, 5).toLowerCase(),
  );
  expect(set).toBe(datasets.length > 1 ? `${datasets.length} sets` : datasets[0].source);
  // The smallest set here has more than 15 questions to give, unless examples are held out of it.
  if (limit === 3) expect(count).toMatch(/^3 questions/);
  else expect(Number(/\d+/.exec(count)?.[0] ?? Infinity)).toBeLessThanOrEqual(limit ?? Infinity);
  expect(rest).toEqual([
    methods.length > 1 ? `${methods.length} methods, baseline ${baseline}` : baseline,
    ...(repeats > 1 ? [`${repeats} repeats`] : []),
  ]);
}

test.each(SEEDS)(
  "the experiment that starts is the one that the form and the Start bar show (seed %i)",
  async (seed) => {
    const random = seeds(seed, 0)("form");
    const pick = (list) => random.shuffle(list)[0];
    const page = await visit();
    await page.addInitScript(captureStart);
    await page.reload();
    await page.locator(".start-bar").getByText("40 questions").waitFor();
    const actions = actionsOf(page, pick, (await mockServer()).url);

    for (let start = 0; start < STARTS; start++) {
      const names = random.shuffle(Object.keys(actions)).slice(0, ACTIONS_PER_START);
      for (const name of names) {
        await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
        await actions[name]();
      }
      await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
      await mend(page);
      const [form, bar] = [await page.evaluate(readForm), await page.locator(".start-bar .hint").innerText()];
      await page.getByRole("button", { name: "Start", exact: true }).click();
      await page.waitForFunction(() => window.started ?? document.querySelector("dialog[open] .primary")?.click());
      expectSame(await page.evaluate(() => window.started), form, bar);
      await reload(page);
    }
  },
);
