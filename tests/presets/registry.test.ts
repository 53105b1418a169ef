import { expect, test } from "vitest";
import { applyFlags } from "../../src/cli/flags/experiment-flags.ts";
import { readPresetFlags } from "../../src/cli/flags/preset-flags.ts";
import { catalogueSet } from "../../src/datasets/sources/catalogue.ts";
import { allModels } from "../../src/engines/catalogue/catalogue.ts";
import { parseExperiment } from "../../src/experiment/schema.ts";
import { presetNamed, PRESETS, SIZES } from "../../src/presets/registry.ts";
import { fakeModel, planOf, runOf } from "../support/runs.ts";

const models = (await allModels()).map(({ name }) => name);

test.each(PRESETS.flatMap(({ name }) => SIZES.map((size) => [name, size])))(
  "%s in the %s size names only models and sets that exist",
  (name, size) => {
    const experiment = parseExperiment(presetNamed(name).experiment(size));
    expect(experiment.preset).toBe(name);
    expect(models).toEqual(expect.arrayContaining(experiment.models.map((model) => model.name)));
    expect(experiment.datasets.filter(({ source }) => !catalogueSet(source))).toEqual([]);
    expect(experiment.limit === null).toBe(size === "paper");
  },
);

test("the quick comparison comes first, and leaves the model and set to its caller", () => {
  expect(PRESETS[0].experiment("laptop")).toEqual({
    preset: "quick",
    methods: ["standard", "eot", "sede", "debias"],
    shots: [5],
    limit: 40,
  });
});

test("flags replace a preset's model, data and size, and leave the rest of it", () => {
  const { experiment, note } = readPresetFlags({ preset: "eot-table-2", size: "paper" }, undefined);
  expect(note).toMatch(/Marco-o1/);
  expect(applyFlags(experiment, { model: ["practice"], dataset: ["quiz.csv"], limit: 7, timed: true })).toMatchObject({
    preset: "eot-table-2",
    models: [{ name: "practice" }],
    datasets: [{ source: "quiz.csv" }],
    methods: [{ name: "standard" }, { name: "eot", threshold: "fit" }],
    layout: "chat",
    limit: 7,
    timed: true,
  });
});

test.each([
  [{ preset: "eot-tabel-2" }, undefined, 'Unknown preset "eot-tabel-2". Did you mean "eot-table-2"?'],
  [{ size: "paper" }, undefined, "Give --preset too"],
  [{ preset: "quick" }, "mine.json", "--preset and mine.json are both whole experiments"],
])("refuses %j with the file %s", (flags, file, message) => {
  expect(() => readPresetFlags(flags, file)).toThrow(message);
});

test("the threshold sweep costs no more model calls than its most expensive single threshold", async () => {
  const sweep = { ...presetNamed("eot-figure-4").experiment("laptop"), models: ["practice"], datasets: ["set"] };
  // The right option's lead grows from question to question, so each threshold stops on a different number of them.
  const weigh = (text, position) =>
    text.startsWith("right") ? 1.1 + 0.5 * Number(/q(\d+)/.exec(text)[1]) : 1 - position / 50;
  const reaching = async (methods) => {
    const model = fakeModel({ weigh });
    const run = await runOf(planOf({ ...sweep, methods }), model);
    return { calls: model.waves.flat().length, asked: run.cost.calls };
  };
  const alone = [];
  for (const method of sweep.methods) alone.push((await reaching([method])).calls);
  const together = await reaching(sweep.methods);

  expect(new Set(alone).size).toBe(7);
  expect(together.calls).toBe(Math.max(...alone));
  expect(together.asked).toBe(alone.reduce((total, calls) => total + calls));
});
