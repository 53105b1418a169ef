import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILT_IN_CHECKPOINTS } from "../../src/engines/catalogue/built-in-models.ts";
import { allModels } from "../../src/engines/catalogue/catalogue.ts";
import { findFallbackModel } from "../../src/links/fallback-model.ts";
import { readLink } from "../../src/links/read-link.ts";
import { compareWithLink } from "../../src/links/reproduction/compare-with-link.ts";
import { BUILT_IN_MEGABYTES, listRequiredDownloads } from "../../src/links/required-downloads.ts";
import { isNearTie } from "../../src/runner/near-tie.ts";
import { edited, erraticModel, sharedRun } from "../support/links.ts";
import { fakeModel, questions } from "../support/runs.ts";

const models = await allModels();

/** The right option leads by 2 to 1, except in the questions that `weights` names. */
const runWith = (weights = {}, given = {}) =>
  sharedRun({
    methods: ["standard"],
    model: fakeModel({
      weigh: (text) => (text.startsWith("right") ? (weights[/q\d+/.exec(text)] ?? 2) : text.endsWith("-3") ? 1 : 0.5),
    }),
    ...given,
  });
const compared = async (sent, own) =>
  compareWithLink(await readLink((await (await sent).link()).hash), (await own).run);

test.each([
  [{}, {}, "6 of 6 answers match."],
  [{ q0: 1.01 }, { q0: 0.99 }, "5 of 6 answers match; the other was a near-tie."],
  [{ q0: 1.01, q1: 0.99 }, { q0: 0.99, q1: 1.01 }, "4 of 6 answers match; both others were near-ties."],
  [{ q0: 1.01 }, { q0: 0.6 }, "5 of 6 answers match; the other was no near-tie."],
  [{ q0: 1.01 }, { q0: 0.99, q1: 0.99, q2: 0.6 }, "3 of 6 answers match; of the other 3, 1 was a near-tie."],
])("an answer that differs is a near-tie only if it was close in both runs (%#)", async (sent, own, sentence) => {
  expect((await compared(runWith(sent), runWith(own))).findings).toEqual([sentence]);
});

test.each([
  ["standard", [[0.5, 0.499, 0.001]], {}, true],
  ["standard", [[0.8, 0.1, 0.1]], {}, false],
  [
    "eot",
    [
      [0.4, 0.3, 0.3],
      [0.9, 0.1],
    ],
    {
      rounds: [
        { gap: 0.1, need: 0.3, excluded: 2 },
        { gap: 0.56, need: 0.56, excluded: null },
      ],
    },
    true,
  ],
  [
    "eot",
    [
      [0.4, 0.4, 0.2],
      [0.9, 0.1],
    ],
    {
      rounds: [
        { gap: 0, need: 0.3, excluded: 2 },
        { gap: 0.64, need: 0.64, excluded: null },
      ],
    },
    false,
  ],
  ["eot", [[0.6, 0.299, 0.101]], { rounds: [{ gap: 0.301, need: 0.3, excluded: null }] }, true],
  [
    "cyclic",
    [
      [0.9, 0.1],
      [0.101, 0.899],
    ],
    {},
    true,
  ],
  ["pride", [[0.5, 0.5]], { debiased: [0.7, 0.3] }, false],
  [
    "poe",
    [
      [4 / 7, 2 / 7, 1 / 7],
      [0.8, 0.1, 0.1],
    ],
    {},
    true,
  ],
])("near-ties are judged on the choices that %s makes (%#)", (method, showings, trace, expected) => {
  const steps = showings.map((probabilities) => ({ kind: "ask", shown: [...probabilities.keys()], probabilities }));
  expect(isNearTie({ flags: [], steps, trace }, method, 0.02)).toBe(expected);
});

test("written answers match by their value", async () => {
  const scored = questions(3).map((one) => ({ ...one, options: [], gold: null, goldText: "4", rationale: "Plain." }));
  const writing = (text) => sharedRun({ scored, methods: ["greedy"], model: fakeModel({ write: () => text }) });
  expect((await compared(writing(" 5"), writing(" 5.0"))).findings).toEqual(["3 of 3 answers match."]);
  expect((await compared(writing(" 4"), writing(" 5"))).tables[1].rows[0]).toEqual([
    "Greedy chain",
    expect.any(String),
    "written, right",
    "written, wrong",
    "no",
  ]);
});

test("another quantisation is a replication, and every difference is named", async () => {
  const own = await runWith({}, { name: "Llama-3.2-1B-Instruct-q4f32_1-MLC" });
  Object.assign(own.run.environment, {
    winnow: "9.0.0",
    browser: "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:143.0) Gecko/20100101 Firefox/143.0",
    gpu: { vendor: "intel", architecture: "gen-12lp", description: "", software: false },
  });
  expect(await compared(runWith({}, { name: "Llama-3.2-1B-Instruct-q4f16_1-MLC" }), own)).toMatchObject({
    kind: "Replication",
    findings: ["6 of 6 answers match."],
    differences: [
      "Model: Llama-3.2-1B-Instruct-q4f16_1-MLC in the link, Llama-3.2-1B-Instruct-q4f32_1-MLC here",
      "Quantisation: q4f16_1 in the link, q4f32_1 here",
      "GPU: apple metal-3 in the link, intel gen-12lp here",
      "Browser: Chrome 141 on macOS in the link, Firefox 143 on Windows here",
      expect.stringMatching(/^Winnow: .* in the link, 9.0.0 here$/),
    ],
  });
});

test("a replication's accuracy is tested against the link's", async () => {
  const wrongIn = (...ids) => runWith(Object.fromEntries(ids.map((id) => [`q${id}`, 0.1])), { name: "smollm2-135m" });
  // The exact test's p is 2 / 2^6 with six answers lost, and 2 / 2^5 with five.
  expect((await compared(runWith(), wrongIn(0, 1, 2, 3, 4, 5))).findings[1]).toMatch(
    /^Standard here is worse than in the link by 100.0 points/,
  );
  expect((await compared(runWith(), wrongIn(0, 1, 2, 3, 4))).findings[1]).toMatch(/^No method's accuracy differs/);
});

test("a run of the link's first questions, with some of its methods, is compared with those", async () => {
  const withDemos = async (given, demosPin = "d".repeat(64)) => {
    const demos = questions(40, { prefix: "t" });
    const shared = await sharedRun({ scored: questions(40), model: erraticModel(), shots: 2, demos, ...given });
    shared.run.experiment.datasets[0].demos = demosPin && { source: "examples.csv", pin: demosPin };
    return shared;
  };
  const whole = { methods: ["standard", { name: "eot", threshold: "fit" }, "sede"], limit: 30 };
  const part = { methods: ["standard", "sede"], limit: 7 };
  expect((await compared(withDemos(whole), withDemos(part))).findings).toEqual([
    "14 of 14 answers match.",
    expect.stringMatching(/only the first of the link's questions/),
  ]);
  for (const [sent, own] of [
    [withDemos(whole), withDemos({ ...part, seed: 2 })],
    [withDemos(whole), withDemos({ ...part, methods: ["standard", "debias"] })],
    [withDemos(whole, null), withDemos(part, null)],
  ])
    expect((await compared(sent, own)).findings).toEqual([expect.stringMatching(/cannot be compared/)]);
});

test("answers to other questions are not compared", async () => {
  expect(await compared(runWith(), runWith({}, { seed: 2 }))).toMatchObject({
    findings: [expect.stringMatching(/other questions than the link/)],
    differences: ["Seed: 1 in the link, 2 here"],
  });
});

test("a link carries which answers were not sound, so that its comparisons follow from them", async () => {
  const scored = questions(12).map((one, index) => ({
    ...one,
    options: one.options.map((text) => text.padEnd(index < 8 ? 60 : 0, "x")),
  }));
  const { run, link } = await sharedRun({ scored, model: fakeModel({ context: 330 }), methods: ["standard", "sede"] });
  const read = await readLink((await link()).hash);
  expect(read.oneSided).toEqual([{ baseline: 0, arm: 1, onlyBaseline: 0, onlyArm: 8 }]);
  expect((await compareWithLink(read, run)).findings).toEqual(["24 of 24 answers match."]);
});

test("false figures are reported even if the answers match", async () => {
  const { run, link } = await runWith({ q0: 0.6 });
  const boasting = await readLink(edited((await link()).hash, ({ rows }) => (rows[0][6] = 1000)));
  expect((await compareWithLink(boasting, run)).findings).toEqual([
    "6 of 6 answers match.",
    expect.stringMatching(/do not follow/),
  ]);
});

test.each([
  ["Llama-3.2-1B-Instruct-q4f32_1-MLC", undefined],
  ["Llama-3.2-1B-Instruct-q4f16_1-MLC", "Llama-3.2-1B-Instruct-q4f32_1-MLC"],
  ["Llama-3.2-3B-Instruct-q3f16_9-MLC", "Llama-3.2-3B-Instruct-q4f32_1-MLC"],
  ["smollm2-360m", "smollm2-135m"],
])("on a small GPU without f16, the fallback for %s is %s", (name, nearest) => {
  expect(findFallbackModel({ name }, models, { f16: false, maxBufferBytes: 2 ** 27 })?.nearest).toBe(nearest);
});

test("the hosts and sizes are listed from the link alone", async () => {
  const { link, atHand } = await runWith({}, { name: "Llama-3.2-1B-Instruct-q4f16_1-MLC", source: "swe-mc-10" });
  atHand.weights.set("Llama-3.2-1B-Instruct-q4f16_1-MLC", 695e6);
  const read = await readLink((await link()).hash);
  const served = { name: "big", endpoint: "https://api.example.org:8443/v1" };
  expect(
    listRequiredDownloads(read, { ...read.experiment, models: [...read.experiment.models, served] }, models),
  ).toMatchObject([
    {
      size: expect.stringMatching(/^695 MB by the sender's word and 1,136 MB of GPU/),
      hosts: ["huggingface.co", "raw.githubusercontent.com"],
    },
    { from: expect.stringContaining("sent to"), hosts: ["api.example.org:8443"] },
    { size: "6 questions, under 1 MB", hosts: ["huggingface.co", "raw.githubusercontent.com"] },
  ]);
});

test("a host cannot hide behind the pin of a set that is inside the link", async () => {
  const { hash } = await (await runWith()).link({ questions: true });
  const link = await readLink(
    edited(
      hash,
      ({
        experiment: {
          datasets: [set],
        },
        sets,
      }) => {
        set.demos = { source: "https://hidden.example/a.csv", pin: set.pin };
        sets.push(null);
      },
    ),
  );
  expect(listRequiredDownloads(link, link.experiment, models).flatMap(({ hosts }) => hosts)).toEqual([
    "hidden.example",
  ]);
});

test.each([...BUILT_IN_CHECKPOINTS])("the size listed for %s matches its files", (name, { weights, libraries }) => {
  const { size } = weights ?? statSync(`public/models/${name}/model.safetensors`);
  const bytes = size + statSync(`public/models/${name}/${libraries[0]}.wasm`).size;
  expect(BUILT_IN_MEGABYTES[name]).toBe(Math.ceil(bytes / 1e6));
});
