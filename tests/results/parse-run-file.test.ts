import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.ts";
import { range } from "../../src/core/lists.ts";
import { seededRandom } from "../../src/core/random.ts";
import { compareRuns } from "../../src/results/compare/compare-runs.ts";
import { costLine, createReport } from "../../src/results/report/report.ts";
import { parseRunFile } from "../../src/results/run-file/parse.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { evaluate } from "../../src/session/evaluate.ts";
import { placesIn } from "../support/property.ts";
import { fakeModel, questions } from "../support/runs.ts";

const filed = async (evaluation) => JSON.stringify(await evaluate({ model: fakeModel(), shots: 1, ...evaluation }));
const methods = ["standard", { name: "eot", threshold: "fit" }, "sede", "debias", "cyclic", "pride", "poe"];
const honest = await filed({ methods, questions: questions(3), demos: questions(3, { prefix: "t" }) });

test("parsing leaves a valid run unchanged", async () => {
  const stop = new AbortController();
  let calls = 0;
  const model = fakeModel({ weigh: () => (++calls === 150 && stop.abort(), 1) });
  const open = questions(4).map((one) => ({ ...one, options: [], gold: null, goldText: "4", rationale: "Plain." }));
  const stopped = await filed({ model, questions: questions(12), options: ["+1"], signal: stop.signal });
  expect(stopped).toContain('"uncounted"');
  for (const text of [
    honest,
    stopped,
    await filed({ questions: questions(4), methods: ["eot-prompt", { name: "poe", reading: "cloze" }] }),
    await filed({ questions: open, methods: [{ name: "eot-open", samples: 2 }], withPrompts: true }),
  ]) {
    expect(parseRunFile(JSON.parse(text))).toEqual(JSON.parse(text));
  }
});

test("a later release's keys and values are kept, and a malformed optional field does not refuse the file", () => {
  const run = JSON.parse(honest);
  const selfCheck = { pieces: 0, rewind: null, tolerance: 0.02, passed: true };
  const model = {
    name: "m",
    library: "",
    template: "new",
    context: 8,
    mergeBarrier: "new",
    strategy: "new",
    selfCheck,
  };
  run.environment.models = [{ ...model, later: 1 }];
  run.later = run.rows[0].details.later = run.arms[0].items[0].steps[0].later = run.questions[0].later = 1;
  expect(parseRunFile(run)).toStrictEqual(run);

  run.environment.models = [{ ...model, builtIn: "yes" }];
  expect(parseRunFile(run).environment.models).toEqual([model]);
});

test("a time with a zone is read as the same moment", () => {
  const { startedAt } = parseRunFile({ ...JSON.parse(honest), startedAt: "2026-01-31T17:30:00+05:30" });
  expect(startedAt).toBe("2026-01-31T12:00:00.000Z");
});

test("a file cannot set its own verification result", () => {
  expect(parseRunFile({ ...JSON.parse(honest), opened: { count: 0 } })).not.toHaveProperty("opened");
});

test.each([
  [(run) => (run.warnings = [{}]), "run.warnings[0] must be text"],
  [(run) => (run.startedAt = "today"), "run.startedAt must be a date"],
  [(run) => (run.status = "done"), 'run.status cannot be "done"'],
  [(run) => delete run.questions[1].stem, "run.questions[1].stem is missing"],
  [(run) => (run.rows[0].arm = 70), "run.rows[0].arm points to 70, but there are only 7 arms"],
  [(run) => (run.arms[0].items[1].question = 90), "run.arms[0].items[1].question points to 90"],
  [(run) => (run.arms[0].items[0].steps[0].shown[0] = 4), "run.arms[0].items[0].steps[0] points to 4"],
  [(run) => run.arms[0].items[0].steps[0].probabilities.pop(), "one probability for each option shown"],
  [(run) => (run.arms[2].items[0].trace.rounds = 1), "run.arms[2].items[0].trace.rounds must be a list"],
  [(run) => (run.arms[3].items[0].trace.votes[0] = 9), "run.arms[3].items[0].trace points to 9"],
  [(run) => (run.arms[1].fitted.curve = "flat"), "run.arms[1].fitted.curve must be a list"],
  [
    (run) => (run.rows[1].details.survival = [{ round: 2e9, answers: 1, share: 1, chance: 1 }]),
    "position of 2000000000",
  ],
  [(run) => (run.arms[2].items[0].steps[0].round = 2e9), "steps[0] has a round or a position of 2000000000"],
  [(run) => Object.assign(run.experiment, { repeats: 1000, shots: range(900) }), "make 6,300,000 arms"],
  [(run) => (run.version = 3), "version 3, from a newer Winnow"],
  [(run) => (run.arms[0].method = "standart"), 'Unknown method "standart"'],
])("a bad shape is refused by name (%#)", (edit, message) => {
  const run = JSON.parse(honest);
  edit(run);
  expect(() => parseRunFile(run)).toThrow(message);
});

test("a mangled file is refused, or else can be verified, reported and compared", async () => {
  const random = seededRandom("mangle");
  const refused = (error) => {
    if (!(error instanceof InputError)) throw error;
  };
  const places = random.shuffle([...placesIn(JSON.parse(honest)).values()]);
  for (const path of places.slice(0, 120)) {
    const run = JSON.parse(honest);
    const parent = path.slice(0, -1).reduce((value, key) => value[key], run);
    parent[path.at(-1)] = [undefined, null, -1, 0, 1, 0.5, 99, 1e300, "", "constructor", [], {}, true][
      random.below(13)
    ];
    const mangled = JSON.parse(JSON.stringify(run));
    await verifyRun(mangled).catch(refused);
    try {
      const parsed = parseRunFile(mangled);
      expect(JSON.stringify([createReport(parsed), costLine(parsed), compareRuns(parsed, parsed)])).not.toMatch(
        /NaN|undefined/,
      );
    } catch (error) {
      refused(error);
    }
  }
});

test("a short record cannot make a method replay a question with very many options", async () => {
  const run = JSON.parse(
    await filed({ methods: ["cyclic", { name: "debias", permutations: 2 }], questions: questions(2) }),
  );
  const [{ question, steps }] = run.arms[0].items;
  run.questions[question].options = range(30_000).map(String);
  Object.assign(steps[0], { shown: range(30_000), probabilities: range(30_000).map(() => 1 / 30_000) });
  expect((await verifyRun(run)).problems.join()).toMatch(
    /Cyclic.*more than its 4 steps.*DEBIAS.*fewer options than the 30000/,
  );
});
