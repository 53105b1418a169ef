import { expect, test } from "vitest";
import { seededRandom } from "../../../src/core/random.ts";
import { readLabels } from "../../../src/engines/completions/replies.ts";
import { resolveMethod } from "../../../src/methods/registry.ts";
import { runMethod, createDecideTask } from "../../../src/methods/run-method.ts";
import { parseRunFile } from "../../../src/results/run-file/parse.ts";
import { verifyRun } from "../../../src/results/verify/verify-run.ts";
import { mockServer } from "../../support/mock-server.ts";
import { questions } from "../../support/runs.ts";
import { connectTo, itemsOf } from "../../support/served-runs.ts";

const close = (numbers) => numbers.map((number) => expect.closeTo(number, 9));

/** The server lists five tokens. `shares` are by position, in hundredths. */
async function runWith(shares, others, methods, weigh = (_, position) => shares[position]) {
  const server = await mockServer({ top: 5, weigh, others });
  const data = { scored: questions(8, { options: shares.length }) };
  const file = JSON.parse(JSON.stringify(await (await connectTo(server, { methods, limit: 8 }, { data })).run()));
  expect((await verifyRun(file)).problems).toEqual([]);
  return file;
}

test("a label's spellings are summed, and a token with no probability is not listed", () => {
  const top = Object.entries({ " A": 0.4, A: 0.1, "▁B": 0.2, AB: 0.05, a: 0.01 }).map(([token, share]) => ({
    token,
    logprob: Math.log(share),
  }));
  const { logMasses, unlisted } = readLabels(
    [...top, { token: "C", logprob: -9999 }, { token: "D", logprob: null }],
    [..."ABCD"],
  );
  expect(logMasses.map(Math.exp)).toEqual(close([0.5, 0.2, 0.01, 0.01]));
  expect(unlisted).toEqual([2, 3]);
});

test("missing labels are recorded, and EoT drops them first without counting a tie", async () => {
  const file = await runWith([20, 19, 18, 13, 10, 2, 1], { x: 0.1, y: 0.1 }, [
    "standard",
    { name: "eot", maxRounds: 2 },
  ]);
  const [standard, eot] = file.arms;
  expect(standard.items[0]).toMatchObject({ answer: 0, flags: ["missing-label"] });
  expect(standard.items[0].steps[0]).toMatchObject({
    probabilities: close([20 / 80, 19 / 80, 18 / 80, 13 / 80, 10 / 80, 0, 0]),
    labelMass: expect.closeTo(0.8),
    missing: [5, 6],
    ceiling: expect.closeTo(10 / 80),
  });
  expect(eot.flags).toEqual({ "missing-label": 8, unranked: 8 });
  const excluded = eot.items.map(({ trace }) =>
    trace.rounds
      .slice(0, 2)
      .map((round) => round.excluded)
      .join(),
  );
  expect(new Set(excluded)).toEqual(new Set(["5,6", "6,5"]));
  expect(file.warnings.join()).toMatch(/16 of 16 answers involved a label.*In 8, flagged "unranked"/);
  expect(file.warnings.join()).not.toContain("tie");

  delete standard.items[0].steps[0].missing;
  eot.items[0].steps[0].missing = [0, 6];
  expect((await verifyRun(file)).problems.join("\n")).toMatch(/Standard.*flags.*EoT/s);
});

test("a lone listed label leads by its distance from the ceiling", async () => {
  const file = await runWith([1, 10, 1, 1], { a: 20, b: 20, c: 20, d: 9 }, ["eot"]);
  expect(file.arms[0].items[0].trace.rounds[0].gap).toBeCloseTo(1 - 9 / 10);
});

test("PriDe is refused for a missing label, and PoE takes it at its ceiling, not at a logarithm of 0", async () => {
  // The last position is listed only when the right option stands there.
  const weigh = (text, position) => (text.startsWith("right") ? 40 : [10, 10, 10, 1][position]);
  await expect(runWith([0, 0, 0, 0], { x: 5, y: 5 }, ["pride"], weigh)).rejects.toThrow(/PriDe cannot run/);

  // The geometric mean of 50, 20, 6 and the ceiling of 5 is 13.
  const [poe] = (await runWith([50, 20, 6, 1], { x: 5, y: 5 }, ["poe"])).arms;
  expect(poe.items[0].trace.masked).toEqual([2, 3]);
});

test("PoE does not guess where only masked labels are listed", async () => {
  let masking = false;
  const weigh = (text, position) => (text === "[MASK]" ? 30 : masking ? 1 : [30, 20, 1][position]);
  const server = await mockServer({ top: 5, weigh, others: { w: 5, x: 5, y: 5, z: 5 } });
  server.habits.fault = () => void (masking = server.questions().length > 0);
  const data = { scored: questions(1, { options: 3 }) };
  const [item] = itemsOf(await (await connectTo(server, { methods: ["poe"] }, { data })).run());
  expect(item).toMatchObject({ outcome: "unparsed", answer: null, steps: [{ missing: [2] }, { missing: [0, 1] }] });
});

test("with every label missing no method guesses, and no position is counted as picked", async () => {
  const methods = ["standard", "eot", "sede", "debias", "cyclic", "poe", "eot-prompt"];
  const chains = { name: "standard", reading: "cot-sc", samples: 2 };
  const file = await runWith([1, 1, 1], { v: 9, w: 9, x: 9, y: 9, z: 9 }, [...methods, chains]);
  for (const { outcome, answer, flags, steps } of itemsOf(file)) {
    expect({ outcome, answer, flags }).toEqual({ outcome: "unparsed", answer: null, flags: ["missing-label"] });
    expect(steps.at(-1)).toMatchObject({ labelMass: 0, missing: steps.at(-1).shown });
  }
  expect(file.rows.flatMap(({ details }) => details.picks)).toEqual([]);
  const environment = { winnow: "0", reuse: true, models: [] };
  expect(parseRunFile({ ...file, environment }).arms).toHaveLength(8);
});

test("averaged chains keep the labels that all of them miss", async () => {
  const file = await runWith([30, 10, 1], { x: 5, y: 5, z: 5 }, [{ name: "eot", reading: "cot-sc", samples: 2 }]);
  expect(file.arms[0].items[0].steps.at(-1)).toMatchObject({ probabilities: close([0.75, 0.25, 0]), missing: [2] });
});

test("a ceiling above every averaged probability is no lead for EoT, and PoE does not mask them all", async () => {
  // Of three chains, two listed only the first label and one only the second, each with a ceiling of 0.99.
  const averaged = Object.assign(new Map([2 / 3, 1 / 3, 0, 0].entries()), { missing: [2, 3], ceiling: 0.99 });
  const endingOf = async (name, given, shares) => {
    const method = resolveMethod(name);
    const work = createDecideTask(method, method.settings.parse(given));
    const sources = { method: name, seeds: () => seededRandom("1"), ask: async () => shares, flag: () => undefined };
    return (await runMethod(work, { id: "q", optionIds: [...shares.keys()] }, sources)).result;
  };
  expect(await endingOf("poe", {}, averaged)).toMatchObject({ answer: 0, trace: { masked: [1, 2, 3] } });

  const level = Object.assign(new Map([0.5, 0.5, 0].entries()), { missing: [2], ceiling: 0.9 });
  expect((await endingOf("eot", { maxRounds: 0 }, level)).trace.rounds[0].gap).toBe(0);
});
