import { describe, expect, test } from "vitest";
import { makePlan } from "../../../src/experiment/plan.ts";
import { parseExperiment } from "../../../src/experiment/schema.ts";
import { resolveMethod } from "../../../src/methods/registry.ts";
import { selectChart } from "../../../src/ui/charts/select-chart.ts";
import { fakeModel, planOf, questions, runOf } from "../../support/runs.ts";

/** Gives the first option 0.7 of four. The right answer is first in every fourth question. */
const alwaysFirst = () => fakeModel({ weigh: (_text, position) => (position === 0 ? 7 : 1) });
const run = (given, data, model) => runOf(planOf({ shots: [0], ...given }, data), model);
const pointsOf = (trace) => trace.points.map(({ x, y }) => [x, y]);
const selectorsOf = ({ selectors }) => selectors.map(({ key, value }) => `${key}=${value}`);
const eot = (threshold, more) => ({ name: "eot", threshold, ...more });

test("SEDE's Figure 1 draws the lowest and highest repeat, and other runs can", async () => {
  const record = await run({ methods: ["standard"], options: [2, 4], repeats: 3 }, {}, alwaysFirst());
  const figureOf = (preset, bars?) =>
    selectChart({ ...record, experiment: { ...record.experiment, preset } }, { chart: "options", bars }).figure;
  const barsOf = (figure) => figure.panels[0].traces[0].points.map(({ interval }) => interval);
  const ranges = [2, 4].map((count) => {
    const accuracies = record.arms.filter(({ options }) => options === count).map(({ accuracy }) => accuracy);
    return [Math.min(...accuracies), Math.max(...accuracies)];
  });
  expect(ranges[0][0]).toBeLessThan(ranges[0][1]);
  expect(barsOf(figureOf("sede-figure-1"))).toEqual(ranges);
  expect(figureOf("sede-figure-1").caption).toMatch(/lowest repeat to the highest/);
  expect(barsOf(figureOf(undefined, "range"))).toEqual(ranges);
  expect(barsOf(figureOf(undefined))).toEqual(record.rows.map(({ interval }) => interval));
});

describe("the tabs and selectors", () => {
  test("only charts with data are offered, and a request for another is ignored", async () => {
    const view = selectChart(await run({ methods: ["standard"] }), { chart: "rounds" });
    expect(view.tabs.map(({ id }) => id)).toEqual(["accuracy", "position", "calibration"]);
    expect(view.chosen).toBe("accuracy");
    expect(view.selectors).toEqual([]);
  });

  test("a run with no results has no chart", async () => {
    const stopped = await runOf(planOf(), fakeModel(), { signal: AbortSignal.abort() });
    expect(selectChart(stopped, {})).toBeNull();
  });

  test("a dataset without right answers has only the position bias chart", async () => {
    const scored = questions(8).map((question) => ({ ...question, gold: null }));
    expect(selectChart(await run({}, { scored }), {}).tabs.map(({ id }) => id)).toEqual(["position"]);
  });

  test("each grid axis that varies has a selector, except the axis that the chart plots", async () => {
    const record = await run({ methods: ["standard"], shots: [0, 2], options: [2, 4] });
    const view = selectChart(record, { shots: "2", options: "4", model: "absent" });
    expect(selectorsOf(view)).toEqual(["shots=2", "options=4"]);
    expect(view.figure.scope).toBe("practice · set · 20 questions · 2 examples · 4 options");
    expect(selectorsOf(selectChart(record, { chart: "options" }))).toEqual(["shots=0"]);
  });

  test("groups stay apart when the baseline has its own number of examples", async () => {
    const record = await run({ methods: [{ name: "standard", shots: 0 }, "sede"], shots: [1, 2] });
    const tokens = (shots) => selectChart(record, { chart: "cost", shots }).figure.panels[0].traces[1].points[0].x;
    expect(tokens("2")).toBeGreaterThan(tokens("1"));
  });

  test("models that have not started are not offered", async () => {
    const record = await run({ models: ["smollm2-135m", "practice"], methods: ["standard"] });
    const view = selectChart(record, { model: "smollm2-135m" });
    expect(view.selectors).toEqual([]);
    expect(view.figure.scope).toMatch(/^practice/);
  });
});

describe("several sets", () => {
  /** Each set has one question more than the last. The model always picks A, which is right in the first set alone. */
  function runOn(names) {
    const experiment = parseExperiment({ datasets: names, methods: ["standard", "sede"], shots: [0] });
    const sets = names.map((name, index) => ({
      name,
      questions: questions(10 + index).map((question) => ({ ...question, gold: index === 0 ? 0 : 1 })),
      training: null,
      shuffle: false,
    }));
    return runOf(makePlan(experiment, sets, resolveMethod), alwaysFirst());
  }

  test("each is a panel on one scale, named by what the figure's scope cannot say for all", async () => {
    const { figure } = selectChart(await runOn(["easy", "hard"]), {});
    expect(figure.scope).toBe("practice · 0 examples");
    expect(figure.panels.map(({ facet, x, rows }) => [facet, x.domain, rows[0].marks[0].value])).toEqual([
      ["easy · 10 questions", [0, 1], 1],
      ["hard · 11 questions", [0, 1], 0],
    ]);
    expect(figure.table.rows.map((row) => row.slice(0, 2))).toContainEqual(["hard · 11 questions", "SEDE"]);
  });

  test("the panels show the chosen measure, and one set alone shows both", async () => {
    const record = await runOn(["easy", "hard"]);
    const labels = (wanted) => selectChart(record, wanted).figure.panels.map(({ x }) => x.label);
    expect(labels({ panel: "2" })).toEqual(["Points against Standard", "Points against Standard"]);
    expect(labels({ dataset: "hard" })).toEqual(["Accuracy", "Points against Standard"]);
  });

  test("more than twelve are panels only on request", async () => {
    const record = await runOn([..."abcdefghijklm"]);
    expect(selectorsOf(selectChart(record, {}))).toEqual(["dataset=a"]);
    expect(selectChart(record, { dataset: "" }).figure.panels).toHaveLength(13);
  });

  test("names that differ only in their end or their punctuation give different files", async () => {
    const names = ["a b", "a_b", `${"long".repeat(50)}1`, `${"long".repeat(50)}2`];
    const record = await runOn(names);
    const files = names.map((dataset) => selectChart(record, { dataset }).fileName);
    expect(new Set(files).size).toBe(4);
    for (const file of files) expect(file).toMatch(/^[\w-]{1,100}$/);
  });
});

test("accuracy has Wilson's interval, chance, and the difference from the baseline", async () => {
  // With all four shown the first option wins; in a pair the right one does.
  const weigh = (text, position, prompt) =>
    JSON.stringify(prompt).includes("\\nC. ") ? (position === 0 ? 7 : 1) : text.startsWith("right") ? 7 : 1;
  const { figure } = selectChart(await run({ methods: ["standard", "sede"] }, {}, fakeModel({ weigh })), {});
  expect(figure.table.rows.map((row) => row.slice(0, 2)).slice(0, 3)).toEqual([
    ["Standard", "25.0% (11.2% to 46.9%)"],
    ["SEDE", "100.0% (83.9% to 100.0%)"],
    ["Chance", "25.0%"],
  ]);
  expect(figure.panels[0].x.domain).toEqual([0.1, 1]);
  expect(figure.panels[1].rows.map(({ marks }) => marks.map(({ value }) => value))).toEqual([[], [0.75]]);
});

test("cost is per question, on a log scale where methods differ more than twentyfold", async () => {
  const panelAt = async (options) => {
    const record = await run({ methods: ["standard", "sede"], repeats: 2 }, { scored: questions(3, { options }) });
    return selectChart(record, { chart: "cost", cost: "calls" }).figure.panels[0];
  };
  const [narrow, wide] = [await panelAt(4), await panelAt(30)];
  expect(narrow.traces.flatMap(pointsOf)).toEqual([
    [1, 1],
    [3, 1],
  ]);
  expect(wide.traces.flatMap(pointsOf)).toEqual([
    [1, 1],
    [29, 1],
  ]);
  expect([narrow.x.log, wide.x.log]).toEqual([undefined, true]);
});

test.each([
  [
    [10, 2, 5],
    ["2", "5", "10"],
    [2, 5, 10],
    [0.5, 0.2, 0.1],
  ],
  [
    ["+1", "-2", "+0"],
    ["-2", "+0", "+1"],
    [-2, 0, 1],
    [0.5, 0.25, 0.2],
  ],
  [
    [10, "+0", 2],
    ["2", "+0", "10"],
    [0, 1, 2],
    [0.5, 0.25, 0.1],
  ],
])("the option counts %j run from fewest to most", async (options, labels, places, chances) => {
  // Added options come from the training questions, whose right answers must not win.
  const model = fakeModel({ weigh: (text) => (text.startsWith("right q") ? 2 : 1) });
  const [panel] = selectChart(await run({ methods: ["standard"], options }, {}, model), { chart: "options" }).figure
    .panels;
  expect(panel.x.ticks.map(({ label }) => label)).toEqual(labels);
  expect(pointsOf(panel.traces[0])).toEqual(places.map((x) => [x, 1]));
  expect(panel.guides[0].points.map(({ y }) => y)).toEqual(chances.map((chance) => expect.closeTo(chance)));
});

describe("threshold", () => {
  test("arms that differ in threshold alone make one line, with its calls", async () => {
    const methods = ["standard", eot(0.5), eot(0), eot(0, { maxRounds: 1 }), eot(0.5, { maxRounds: 1 })];
    const [accuracy, calls] = selectChart(await run({ methods }), { chart: "threshold" }).figure.panels;
    expect(accuracy.guides.map(({ label }) => label)).toEqual(["Standard"]);
    expect(calls.traces.map((trace) => [trace.series.label, pointsOf(trace)])).toEqual([
      [
        "EoT (maxRounds default)",
        [
          [0, 1],
          [0.5, 3],
        ],
      ],
      [
        "EoT (maxRounds 1)",
        [
          [0, 1],
          [0.5, 2],
        ],
      ],
    ]);
  });

  test("a fitted threshold has its curve, apart from the accuracy that it then scored", async () => {
    const record = await run({ methods: [eot("fit")], limit: 8 }, { scored: questions(60) });
    const [curve, chosen] = selectChart(record, { chart: "threshold" }).figure.panels[0].traces;
    expect(curve.points).toHaveLength(18);
    expect(pointsOf(curve).at(-1)).toEqual([0.85, 1]);
    expect(pointsOf(chosen)).toEqual([[0, 1]]);
  });

  test("one fixed threshold makes no chart", async () => {
    expect(selectChart(await run({}), { chart: "threshold" }).chosen).toBe("accuracy");
  });
});

test("survival is listed with each method's own chance level", async () => {
  expect(selectChart(await run({}), { chart: "rounds" }).figure.table.rows).toEqual([
    ["EoT", "1", "20", "100.0%", "75.0%"],
    ["EoT", "2", "20", "100.0%", "50.0%"],
    ["SEDE", "1", "20", "100.0%", "50.0%"],
    ["SEDE", "2", "20", "100.0%", "25.0%"],
  ]);
});

test("position bias shows each method's usual prompt, or the size asked for, or accuracy by position", async () => {
  const record = await run({ methods: ["standard", "sede"] }, {}, alwaysFirst());
  const panels = (wanted) =>
    selectChart(record, { chart: "position", ...wanted }).figure.panels.map(({ note, traces: [{ points }] }) => [
      note,
      points.map(({ y }) => y),
    ]);
  expect(panels({})).toEqual([
    ["4 options, 20 prompts", [1, 0, 0, 0]],
    ["2 options, 60 prompts", [1, 0]],
  ]);
  expect(panels({ shown: "2" })).toEqual([["2 options, 60 prompts", [1, 0]]]);
  expect(panels({ bias: "recall" })[0]).toEqual(["deviation 43.3", [1, 0, 0, 0]]);
});

test("picks are compared with the right answers' positions, or with an even share if there are none", async () => {
  const guideFor = async (gold) => {
    const scored = questions(4, { options: 2 }).map((question) => ({ ...question, gold }));
    const [guide] = selectChart(await run({ methods: ["standard"] }, { scored }), { chart: "position" }).figure
      .panels[0].guides;
    return [guide.label, guide.points.map(({ y }) => y)];
  };
  expect(await guideFor(1)).toEqual(["Right answer there", [0, 0, 1, 1]]);
  expect(await guideFor(null)).toEqual(["Even share", [0.5, 0.5, 0.5, 0.5]]);
});

test("calibration plots accuracy against confidence, for methods that have one", async () => {
  const { figure } = selectChart(await run({ methods: ["standard", "sede"] }, {}, alwaysFirst()), {
    chart: "calibration",
  });
  expect(figure.panels.map(({ title, note }) => [title, note])).toEqual([["Standard", "error 45.0 points"]]);
  expect(pointsOf(figure.panels[0].traces[0])).toEqual([[expect.closeTo(0.7), 0.25]]);
});

describe("subjects", () => {
  const scored = questions(20, { subject: (index) => (index % 4 === 0 ? "zoology" : "art") });

  test("subjects are sorted by the baseline's accuracy or by name, and count questions once over repeats", async () => {
    const record = await run({ methods: ["standard"], repeats: 2 }, { scored }, alwaysFirst());
    const rows = [
      ["zoology", "5", "100.0%"],
      ["art", "15", "0.0%"],
    ];
    expect(selectChart(record, { chart: "subjects" }).figure.table.rows).toEqual(rows);
    expect(selectChart(record, { chart: "subjects", order: "name" }).figure.table.rows).toEqual(rows.toReversed());
  });

  test("with many methods, only the selected one is shown beside the baseline", async () => {
    const record = await run(
      { methods: ["standard", ...[0, 0.1, 0.2, 0.3, 0.4, 0.5].map((at) => eot(at))] },
      { scored },
    );
    expect(selectChart(record, { chart: "subjects", method: "EoT (threshold 0.4)" }).figure.legend).toEqual([
      { label: "Standard", method: "standard", variant: 0 },
      { label: "EoT (threshold 0.4)", method: "eot", variant: 5 },
    ]);
  });

  test("with too many subjects, the largest are kept and a note says so", async () => {
    const many = questions(100, { subject: (index) => (index < 95 ? `s${index}` : "the largest") });
    const { figure } = selectChart(await run({ methods: ["standard"], limit: 100 }, { scored: many }), {
      chart: "subjects",
    });
    expect(figure.panels[0].note).toBe("The 80 largest subjects of 96");
    expect(figure.table.rows).toContainEqual(["the largest", "5", "100.0%"]);
  });
});
