// One typed question, on the usual run path, leaving no run or dataset in the store.
import type { Question } from "../core/question.ts";
import { checkUp } from "../datasets/check-up.ts";
import { computePin } from "../datasets/dataset.ts";
import type { DatasetSummary } from "../datasets/sources/open-dataset.ts";
import type { EnteredItem } from "../results/run-aggregator.ts";
import type { RunRecord } from "../results/run-record.ts";
import { type RunContext, runExperiment, type RunOptions } from "./run.ts";

const SOURCE = "Your question";

/** `experiment` names the model and the methods. Each "record" event has the items so far, by arm, with their prompts. */
export async function runTrial(
  experiment: object,
  options: RunOptions & { trial: Question },
  context: RunContext,
): Promise<RunRecord> {
  const questions = [options.trial];
  const reference = { source: SOURCE, pin: await computePin(questions) };
  const summary: DatasetSummary = {
    reference,
    demos: null,
    instruction: null,
    checkUp: checkUp({ questions, leftOut: [], notes: [] }),
    findings: {},
  };
  const items: EnteredItem["item"][] = [];
  const keeper: RunContext["keeper"] = {
    createRun: () => Promise.resolve(),
    updateRun(_, entered) {
      for (const { arm, position, item } of entered) if (position >= 0) items[arm] = item;
      return Promise.resolve();
    },
  };
  return runExperiment(
    { ...experiment, datasets: [{ ...reference, skipReferring: false }], shots: 0 },
    { ...options, withPrompts: true },
    {
      ...context,
      keeper,
      held: { summary, questions },
      onEvent: (event) => context.onEvent(event.kind === "record" ? { ...event, items } : event),
    },
  );
}
