import type { RunEstimate } from "../../estimate/estimate-text.ts";
import type { RunRecord } from "../../results/run-record.ts";
import type { RunContext, RunOptions } from "../../session/context.ts";
import { type EstimateOptions, estimateRun } from "../../session/estimate-run.ts";
import { runExperiment } from "../../session/run.ts";
import { runSingleQuestion } from "../../session/single-question.ts";
import type { ServiceContext } from "./context.ts";

type OnEvent = RunContext["onEvent"];

/** Once per worker. */
export function run(
  context: ServiceContext,
  experiment: unknown,
  options: RunOptions,
  onEvent: OnEvent,
): Promise<RunRecord> {
  const { singleQuestion, largestChunk, access } = options;
  return singleQuestion
    ? runSingleQuestion(experiment as object, { singleQuestion, largestChunk, access }, { ...context, onEvent })
    : runExperiment(experiment, options, { ...context, onEvent });
}

export function estimate(
  context: ServiceContext,
  experiment: unknown,
  options: EstimateOptions,
  onEvent: OnEvent,
): Promise<RunEstimate> {
  return estimateRun(experiment, options, { ...context, onEvent });
}
