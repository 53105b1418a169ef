// Real WebLLM on ARC-Challenge.
import { largestDifference, type Measurement } from "../../src/benchmark/measurement.ts";
import { clockTable, whole } from "../../src/benchmark/tables.ts";
import { at } from "../../src/core/lists.ts";
import type { Table } from "../../src/results/report/table.ts";
import type { Session } from "./session.ts";
import { ARC } from "./workloads.ts";

export async function clock(session: Session, model = "practice"): Promise<Table[]> {
  const experiment = { ...ARC, models: [model], limit: 20 };
  const checked = await session.measure({ experiment, way: "winnow", recheck: true });
  // A run of seconds feels the machine's noise more than a long one, so it is repeated between the others.
  const [ours, others] = [[checked], [] as Measurement[]];
  for (const way of ["unbatched", "no-reuse"] as const) {
    others.push(await session.measure({ experiment, way }));
    for (let again = 0; again < 2; again++) ours.push(await session.measure({ experiment, way: "winnow" }));
  }
  const seconds = ours.map(({ cost }) => cost.seconds.toFixed(1)).join(", ");
  const median = at(
    ours.sort((a, b) => a.cost.seconds - b.cost.seconds),
    2,
  );
  const rows = [
    ["Real WebLLM", checked.cost],
    ["The counting backend, given the same replies", checked.recheck?.counted],
    ["Real WebLLM, run again", checked.recheck?.again],
  ] as const;
  return [
    clockTable(`20 questions on ${model} by the clock (Winnow: the median of ${seconds} s)`, [median, ...others]),
    {
      title: "The same 20 questions",
      columns: ["", "Calls", "Computed"],
      rows: rows.map(([name, cost]) => [name, whole(cost?.calls ?? NaN), whole(cost?.computedTokens ?? NaN)]),
    },
  ];
}

/** The same on a library that is shaped like MLC's: 4-bit weights, and TVM's own kernels. */
export async function clock4Bit(session: Session): Promise<Table[]> {
  const model = "practice:q4f32_1";
  const longer = await session.measure({ experiment: { ...ARC, models: [model], limit: 50 }, way: "winnow" });
  return [...(await clock(session, model)), clockTable(`50 questions on ${model}`, [longer])];
}

export async function smolLm2(session: Session): Promise<Table[]> {
  const experiment = { ...ARC, models: ["smollm2-135m"], limit: 3 };
  const ours = await session.measure({ experiment, way: "winnow" });
  const noReuse = await session.measure({ experiment, way: "no-reuse" });
  return [clockTable("3 questions on SmolLM2-135M", [ours, noReuse])];
}

export async function longRun(session: Session): Promise<Table[]> {
  const experiment = { ...ARC, models: ["practice"], limit: 200 };
  const ours = await session.measure({ experiment, way: "winnow" });
  const unbatched = await session.measure({ experiment, way: "unbatched" });
  const { cost, gpuBytes, gpuSeconds } = ours;
  const rows = [
    ["Prompt tokens for each one computed", (cost.promptTokens / cost.computedTokens).toFixed(1)],
    ["Calls for each pass", (cost.calls / cost.passes).toFixed(1)],
    ["Distinct requests compared with one sequence's", whole(largestDifference(ours, unbatched).requests)],
    ["Milliseconds a call with no pass under way", ((1000 * (cost.seconds - gpuSeconds)) / cost.calls).toFixed(1)],
    [`Bytes of GPU memory after each of ${gpuBytes.length} waves`, [...new Set(gpuBytes)].map(whole).join(", then ")],
  ];
  return [
    clockTable("200 questions", [ours, unbatched]),
    { title: "Winnow on those 200 questions", columns: ["", "Measured"], rows },
  ];
}
