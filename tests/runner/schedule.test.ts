import { expect, test } from "vitest";
import { RunAggregator } from "../../src/results/run-aggregator.ts";
import { verifyRun } from "../../src/results/verify/verify-run.ts";
import { runModel } from "../../src/runner/runner.ts";
import { fullSchedule } from "../../src/runner/schedule.ts";
import { ENVIRONMENT, fakeModel, planOf, questions, runOf } from "../support/runs.ts";

const plan = () => planOf({ methods: ["standard", "sede"], shots: 0 }, { scored: questions(12) });

/** Both arms get the last four questions. Then only the baseline gets the other eight. */
function closingSede({ arms }, onNext = () => {}) {
  const cohorts = [
    { arms, positions: [8, 9, 10, 11] },
    { arms: [arms[0]], positions: [0, 1, 2, 3] },
    { arms: [arms[0]], positions: [4, 5, 6, 7] },
  ];
  return { next: () => (onNext(), cohorts.shift()) };
}

test("the default schedule gives every arm every question, subject by subject", () => {
  const { arms, datasets } = planOf({ shots: 0 }, { scored: questions(6, { subject: (index) => "ab"[index % 2] }) });
  const schedule = fullSchedule(arms);
  for (const cohort of [schedule.next(), schedule.next()]) {
    expect(cohort.arms).toEqual(arms);
    expect(cohort.positions).toHaveLength(3);
    expect(new Set(cohort.positions.map((position) => datasets[0].sample[position].subject)).size).toBe(1);
  }
  expect(schedule.next()).toBeUndefined();
});

test("an arm that is closed early has fewer items, and is compared on those alone", async () => {
  const planned = plan();
  const run = await runOf(planned, fakeModel(), { schedule: closingSede(planned) });
  expect(run.arms.map(({ size, items }) => [size, items.length])).toEqual([
    [12, 12],
    [4, 4],
  ]);
  // A tournament of four options takes three calls.
  expect(run.rows).toMatchObject([
    { questions: 12, accuracy: 1, cost: { calls: 12 } },
    { questions: 4, accuracy: 1, cost: { calls: 12 } },
  ]);
  expect(run.comparisons).toMatchObject([{ questions: 4, difference: 0 }]);
  expect(run.progress).toEqual({ done: 16, total: 16, cohorts: 3 });
  expect((await verifyRun(run)).problems).toEqual([]);
});

test("the schedule sees each cohort counted, and the total drops once an arm is closed", async () => {
  const planned = plan();
  const aggregator = new RunAggregator(planned, ENVIRONMENT, []);
  const seen = [];
  const schedule = closingSede(planned, () => seen.push(aggregator.record("running").progress));
  await runModel(planned, "practice", fakeModel(), { ...aggregator.hooks(() => {}), cache: null, schedule });
  expect(seen.map(({ done, total }) => `${done}/${total}`)).toEqual(["0/24", "8/24", "12/16", "16/16"]);
});
