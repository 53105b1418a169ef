// Has the runner answer the rows that have no stored result, a cohort at a time.
import { version } from "../../../package.json";
import { noCost } from "../../core/item.ts";
import { at } from "../../core/lists.ts";
import type { LoadedModel, ResolvedModel } from "../../engines/engine.ts";
import type { Plan } from "../../experiment/plan.ts";
import { sha256 } from "../../io/hash.ts";
import { runModel } from "../../runner/runner.ts";
import { FULL_SIZE, type Schedule } from "../../runner/schedule.ts";
import { type AnswerSet, answerSetFor, withAnswerSet } from "../../runner/server-answer-set.ts";
import { WriteBehind } from "../../runner/write-behind.ts";
import type { RunContext } from "../context.ts";
import { createQuotaGuard } from "../full-storage.ts";
import { sortedJson } from "../resume.ts";
import { recordedExamples } from "./recorded-examples.ts";
import { loadResults, resultKey, type RowResult, toRowResult } from "./row-results.ts";
import type { Recorded } from "./setup.ts";

/** Only finished rows are stored, so this is about the most work that a kill can lose. */
const CALLS_PER_COHORT = 256;
const FIRST_SIZE = 2;

interface Job {
  plan: Plan;
  recorded?: Recorded;
  resolved: ResolvedModel;
  reuse: boolean;
  /** Called with the stored results, and then with each new one. */
  onResults: (results: readonly RowResult[]) => void;
  onNote: (note: string) => void;
}

/** One result for each position of the plan's arm. */
export async function answerRows(job: Job, loaded: LoadedModel, context: RunContext): Promise<RowResult[]> {
  const { plan, recorded, resolved, reuse, onResults, onNote } = job;
  const { store, signal, heartbeat } = context;
  const planned = at(plan.arms, 0);
  const questions = plan.questions.slice(0, planned.size);
  // With no way to pause, full storage is an error once the cache has been evicted.
  const quota = createQuotaGuard({ ...context, pauses: undefined });
  const writes = new WriteBehind<[string, object]>((entries) => quota.retry(() => store.answers.put(entries)));

  const serverKey = `server ${loaded.model.identity}`;
  let answerSet: AnswerSet | undefined;
  if (!resolved.capabilities.pinsWeights) {
    const earlier = (await store.answers.get<AnswerSet>([serverKey])).filter((set) => set !== undefined);
    const { set, hasChanged } = await answerSetFor(loaded.model, earlier, signal);
    if (hasChanged) onNote("The server no longer answers as it did, so no earlier answer was reused.");
    answerSet = set;
  }
  const model = answerSet ? withAnswerSet(loaded.model, answerSet) : loaded.model;
  const scope = await sha256(
    sortedJson({
      ...{ version, reuse, recorded, model: [model.identity, model.context, loaded.isUnreliable] },
      experiment: { ...plan.experiment, models: [] },
      classes: at(questions, 0).classes,
      studied: plan.questions.slice(planned.size).map(({ id }) => id),
    }),
  );
  heartbeat?.beat("idle");
  const results = await loadResults(store.answers, scope, questions);
  onResults(results.filter((result) => result !== undefined));

  const cost = noCost();
  const waiting = questions.flatMap((_, position) => (results[position] ? [] : position));
  let asked = 0;
  const schedule: Schedule = {
    next() {
      const fitting = cost.calls === 0 ? FIRST_SIZE : Math.ceil((CALLS_PER_COHORT * asked) / cost.calls);
      const positions = waiting.slice(asked, (asked += Math.min(fitting, FULL_SIZE)));
      return positions.length > 0 ? { arms: [planned], positions } : undefined;
    },
  };
  try {
    await runModel(plan, planned.arm.model, model, {
      ...{ cache: null, cost, withPrompts: false, noise: loaded.noise, signal },
      examplesFor: recorded && recordedExamples(recorded, plan.experiment.seed),
      scheduleFor: () => schedule,
      onWritten: () => undefined,
      onFitted: () => undefined,
      onItem({ position, item }) {
        if (item.outcome === "pending") return;
        const question = at(questions, position);
        const result = (results[position] = toRowResult(item, question));
        // A failure may not happen again.
        if (item.outcome !== "failed") writes.add([resultKey(scope, question), result]);
        if (answerSet) writes.add([serverKey, answerSet]);
        onResults([result]);
      },
      afterReply: () => Promise.resolve(heartbeat?.beat()),
      afterCohort: () => writes.flush(),
    });
  } finally {
    await writes.flush();
  }
  return questions.map((_, position) => at(results as RowResult[], position));
}
