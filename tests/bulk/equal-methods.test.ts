// Through the real runner: how often equal methods are called "better" or "worse".
import { expect, test } from "vitest";
import { range } from "../../src/core/lists.ts";
import { seededRandom } from "../../src/core/random.ts";
import { evaluate } from "../../src/session/evaluate.ts";
import { ALL } from "../support/all.ts";
import { optionsIn, questions, textOf } from "../support/runs.ts";

const DEMOS = questions(300, { prefix: "t" });
/** The same showing in two readings, which the model can tell apart. */
const METHODS = ["standard", { name: "standard", reading: "text", maxTokens: 4 }];
const WORK = { promptTokens: 1, work: { computedTokens: 1, passes: 1, seconds: 0 } };

/**
 * It is right 60% of the time in either reading. Each set of examples moves each reading by up to `moved`. The readings
 * find a question equally hard, except on a share `apart` of questions.
 */
function scriptedModel(seed, { moved, apart }) {
  const fraction = (...key) => seededRandom(JSON.stringify([seed, ...key])).fraction();
  const shifts = new Map();
  function reply({ kind, prompt }) {
    const text = textOf(prompt);
    const [examples, stem] = [
      text.slice(0, text.lastIndexOf("Question:")),
      text.slice(text.lastIndexOf("Question:")).split("\n")[0],
    ];
    if (!shifts.has(kind + examples)) shifts.set(kind + examples, moved * (2 * fraction(kind, examples) - 1));
    const knows = fraction(stem, fraction(stem, "apart") < apart && kind) < 0.6 + shifts.get(kind + examples);
    const options = optionsIn(prompt);
    const [label] = options.find(([, option]) => option.startsWith("right") === knows);
    return kind === "labels"
      ? { kind, logMasses: options.map(([own]) => (own === label ? -0.1 : -5)), ...WORK }
      : { kind, text: ` ${label}`, tokens: 1, ended: "stop-token", ids: [], ...WORK };
  }
  return {
    identity: "scripted",
    context: Infinity,
    async *answer(requests) {
      for (const [index, request] of requests.entries()) yield [index, reply(request)];
    },
  };
}

const repeated = range(5).flatMap((copy) => questions(40).map((one) => ({ ...one, id: `${one.id}-${copy}` })));
const CASES = [
  ["40 questions, each five times", 150, { questions: repeated, shots: 0 }, { moved: 0, apart: 1 }],
  ...(ALL ? [40, 200, 1000] : [200]).flatMap((count) =>
    (ALL ? [0, 0.2, 1] : [0]).map((apart) => [
      `${count} questions, draws that move a method by up to 6 points, ${100 * apart}% answered independently`,
      ALL ? 300 : 60,
      { questions: questions(count), demos: DEMOS },
      { moved: 0.06, apart },
    ]),
  ),
];

test.each(CASES)("%s: at most one run in 20 gives a verdict", async (name, runs, given, script) => {
  let verdicts = 0;
  for (const seed of range(runs)) {
    const model = scriptedModel(seed, script);
    const { comparisons } = await evaluate({ ...given, model, seed, methods: METHODS, cache: null });
    verdicts += Number(comparisons[0].verdict !== "too close to call");
  }
  console.log(`${name}: a verdict in ${verdicts} of ${runs} runs`);
  // Two standard errors of the simulation.
  expect(verdicts / runs).toBeLessThanOrEqual(0.05 + 2 * Math.sqrt((0.05 * 0.95) / runs));
});
