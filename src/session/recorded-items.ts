// Finds the items of an extended run that a new run would only compute again.
import { valueOn } from "../core/grid-axes.ts";
import { isSound, type Item, type Step } from "../core/item.ts";
import { at, getOrMake, groupBy } from "../core/lists.ts";
import { findModelCheck } from "../engines/report.ts";
import { type Arm, promptStyleOf } from "../experiment/arms.ts";
import { instructionOf } from "../experiment/dataset-plan.ts";
import { listSources } from "../experiment/method-sources.ts";
import { type AskedQuestion, exampleSetKey, type Plan, type PlannedArm } from "../experiment/plan.ts";
import type { RunFile } from "../results/run-file/run-file.ts";
import type { ArmResult, Environment, RunRecord } from "../results/run-record.ts";
import { exampleSetsShown } from "../results/step-prompts.ts";
import type { RecordedItems } from "../runner/runner.ts";
import { DamagedRunError, type Store } from "../storage/store.ts";
import { storedRunFile } from "../storage/stored-run-file.ts";
import { whyAnswersCannotBeKept } from "./extension.ts";
import { isSameJson, sortedJson } from "./resume.ts";

/** The run that is being made. Its environment gains each model's report as the model is loaded. */
interface NewRun {
  plan: Plan;
  environment: Environment;
  withPrompts: boolean;
}

/** An arm of the extended run, with its items by `questionKey`. */
interface RecordedArm {
  arm: ArmResult;
  scored: Map<string, Item>;
  studied: Map<string, Item>;
}

/** Undefined if the run with this id is gone or damaged, or its answers cannot be kept. */
export async function loadRecordedItems(
  store: Store,
  id: string,
  run: NewRun,
): Promise<{ recorded: RecordedItems; notes: string[] } | undefined> {
  const record = await store.getRecord(id);
  const { timed } = run.plan.experiment;
  if (!record || !record.environment.gpu || whyAnswersCannotBeKept(record, run.environment.gpu, timed) !== null)
    return undefined;
  const earlier = await storedRunFile(store, id).catch((error: unknown) => {
    if (!(error instanceof DamagedRunError)) throw error;
  });
  if (!earlier) return undefined;
  const isFromFile = await hasAnswersFromFile(store, record);
  // Not the file's name, which may hold the run's private name.
  const source = `the run of ${record.startedAt.slice(0, 10)}${isFromFile ? ", which has answers from a run file" : ""}`;
  const note = `This run extends ${source}. Where both ask the same, it keeps that run's ${timed ? "answers and times" : "answers"}.`;
  return {
    recorded: findRecordedItems(earlier, run),
    notes: isFromFile || timed ? [note] : [],
  };
}

async function hasAnswersFromFile(store: Store, record: RunRecord | undefined): Promise<boolean> {
  if (record?.opened) return true;
  return record?.extends !== undefined && hasAnswersFromFile(store, await store.getRecord(record.extends));
}

/** An item is kept only if its model, method, prompt style, question, examples and fitted values are all unchanged. */
function findRecordedItems(earlier: RunFile, { plan, environment, withPrompts }: NewRun): RecordedItems {
  const indexes = new Map<PlannedArm, RecordedArm | null>();
  const exampleChecks = new Map<string, boolean>();
  const earlierArms = new Map(earlier.arms.map((arm) => [sortedJson(conditionsOf(arm, earlier) ?? {}), arm]));
  const drawKey = (dataset: string, repeat: number, draw = 0): string => JSON.stringify([dataset, repeat, draw]);
  const setsByDraw = groupBy(earlier.demonstrationSets, ({ dataset, repeat, draw }) => drawKey(dataset, repeat, draw));

  function indexArm(planned: PlannedArm): RecordedArm | null {
    const wanted = conditionsOf(planned.arm, { experiment: plan.experiment, environment });
    const arm = wanted && earlierArms.get(sortedJson(wanted));
    if (!arm) return null;
    const byQuestion = (items: readonly Item[] = []): Map<string, Item> =>
      new Map(items.map((item) => [questionKey(at(earlier.questions, item.question)), item]));
    return { arm, scored: byQuestion(arm.items), studied: byQuestion(arm.fitting) };
  }

  function hasSameWording(planned: PlannedArm, question: AskedQuestion, arm: Arm, asked: AskedQuestion): boolean {
    const own = earlier.experiment.datasets.find(({ name }) => name === arm.dataset)?.instruction;
    const instruction = instructionOf(own, asked, earlier.experiment);
    if (!isSameJson(promptStyleOf(earlier.experiment, arm, instruction), planned.style)) return false;
    if (arm.shots === 0) return true;
    // Resizing also enters the examples in the new run's record, as asking the question would.
    const now = planned.dataset.sampler.setFor(exampleSetKey(planned.arm, question));
    const then = exampleSetsShown(
      setsByDraw.get(drawKey(arm.dataset, arm.repeat, exampleSetKey(arm, asked).draw)) ?? [],
      arm,
      asked,
    );
    return (
      then.length > 0 && then.every(({ optionCount, examples }) => isSameJson(examples, now.resizeTo(optionCount)))
    );
  }

  return (planned, index, use) => {
    const found = getOrMake(indexes, planned, () => indexArm(planned));
    const question = at(plan.questions, index);
    const item = found?.[use.as].get(questionKey(question));
    if (!found || !item || !isSound(item)) return undefined;
    if (use.as === "scored" && !isSameJson({ ...use.fitted, cost: null }, { ...found.arm.fitted, cost: null }))
      return undefined;
    if (withPrompts && item.steps.every(({ prompt }) => prompt === undefined)) return undefined;
    const asked = at(earlier.questions, item.question);
    const key = JSON.stringify([planned.index, question.draw, asked.draw, question.subject]);
    if (!getOrMake(exampleChecks, key, () => hasSameWording(planned, question, found.arm, asked))) return undefined;
    return { ...item, question: index, steps: withPrompts ? item.steps : item.steps.map(withoutPrompt) };
  };
}

/** What an arm's answers depend on, besides their prompts. Null for a server, whose weights cannot be pinned. */
function conditionsOf(arm: Arm, run: Pick<RunRecord, "experiment" | "environment">): object | null {
  const { model, dataset, method, settings, reading, shots, options, repeat } = arm;
  const { models, seed, context } = run.experiment;
  const pin = models.find(({ name }) => name === model)?.pin;
  const library = findModelCheck(run.environment, model)?.library;
  if (!pin || library === undefined) return null;
  const prompt = valueOn(arm, "prompt");
  const source = listSources(run.experiment).get(method);
  return { pin, library, seed, context, dataset, prompt, method, source, settings, reading, shots, options, repeat };
}

function questionKey({ id, stem, options, gold, goldText, subject, classes }: AskedQuestion): string {
  return JSON.stringify([id, stem, options, gold, goldText, subject, classes]);
}

function withoutPrompt(step: Step): Step {
  return step.prompt === undefined ? step : { ...step, prompt: undefined, ...("ids" in step && { ids: undefined }) };
}
