// The worker's side of the question explorer. A run's items stay here, and the page gets only what it shows.
import { InputError } from "../../core/errors.ts";
import type { Item } from "../../core/item.ts";
import { at } from "../../core/lists.ts";
import { listOtherColumns } from "../../datasets/shapes/other-columns.ts";
import { engineFor, type PromptRenderer } from "../../engines/engine.ts";
import type { AskedQuestion } from "../../experiment/plan.ts";
import { listNotReplayed } from "../../results/not-replayed.ts";
import { QuestionIndex, type QuestionPage, type Selection } from "../../results/question-index.ts";
import { columnTables } from "../../results/report/column-tables.ts";
import type { Table } from "../../results/report/table.ts";
import type { RunRecord } from "../../results/run-record.ts";
import { stepPrompts } from "../../results/step-prompts.ts";
import { loadRecordedMethods } from "../../sandbox/experiment-methods.ts";
import { describeSuspect, findSuspects, SuspectFinder } from "../../results/suspect-questions.ts";
import { comparedPlaces } from "../../stats/baselines.ts";
import type { Store } from "../../storage/store.ts";
import { storedRunFile } from "../../storage/stored-run-file.ts";
import type { ServiceContext } from "./context.ts";

/** The arms that are shown side by side: one repeat of one group. */
export interface Columns {
  run: string;
  arms: number[];
}

export interface OpenQuestion {
  question: AskedQuestion;
  /** By column. Null if the method had stopped before this question. */
  items: (Item | null)[];
}

export interface Prompts {
  /** By step; null where it has none. */
  texts: (string | null)[];
  /** Why the prompts lack the chat template, or null if they have it. */
  problem: string | null;
}

export interface Review {
  suspects: string[];
  tables: Table[];
}

interface Explored {
  key: string;
  questions: AskedQuestion[];
  index: QuestionIndex;
  /** How many of the run's cohorts are in the index. */
  cohorts: number;
  /** As of those cohorts, once they have been asked for. */
  suspicions?: Map<string, string>;
}

const NO_ANSWERS = "That question has no answers yet.";

const renderers = new Map<string, PromptRenderer>();
let explored: Explored | undefined;
/** Reads are queued, so that none sees a half-filled index. */
let reading: Promise<unknown> = Promise.resolve();

export function page({ store }: ServiceContext, columns: Columns, selection: Selection): Promise<QuestionPage> {
  return enqueue(async () => {
    const { index, repeat } = await updateIndex(store, columns);
    return index.page(
      selection,
      repeat,
      selection.filter === "suspect" ? await findSuspicions(store, columns) : undefined,
    );
  });
}

/** The file's other columns, by which `review` can split the accuracy. */
export async function otherColumns({ store }: ServiceContext, run: string): Promise<string[]> {
  return listOtherColumns((await store.getAskedQuestions(run)).filter(({ spare }) => !spare));
}

/** What the record cannot tell without the items: the ids of the questions to check, and the accuracy by a column. */
export async function review(
  { store }: ServiceContext,
  run: string,
  by?: string,
  labels: (string | undefined)[] = [],
): Promise<Review> {
  const file = await storedRunFile(store, run);
  // The command has names for the models that are not stored.
  file.experiment.models = file.experiment.models.map((spec, index) => ({
    ...spec,
    label: labels[index] ?? spec.label,
  }));
  const suspects = findSuspects(file).map(({ question }) => question.id);
  return { suspects, tables: by === undefined ? [] : columnTables(file, by) };
}

export async function question({ store }: ServiceContext, columns: Columns, position: number): Promise<OpenQuestion> {
  const { questions } = await enqueue(() => updateIndex(store, columns));
  const items = await Promise.all(
    columns.arms.map(async (arm) => {
      const entered = await store.getItem(columns.run, arm, position);
      return entered && entered.item.outcome !== "pending" ? entered.item : null;
    }),
  );
  const first = items.find((item) => item !== null);
  if (!first) throw new InputError(NO_ANSWERS);
  return { question: at(questions, first.question), items };
}

export async function prompts(
  context: ServiceContext,
  columns: Columns,
  position: number,
  column: number,
): Promise<Prompts> {
  const { store, engines, site } = context;
  const { question: asked, items } = await question(context, columns, position);
  const item = items[column];
  if (!item) throw new InputError(NO_ANSWERS);
  const recorded = item.steps.map(({ prompt }) => prompt ?? null);
  if (recorded.some((text) => text !== null)) return { texts: recorded, problem: null };

  const record = await getRecord(store, columns.run);
  const arm = at(columns.arms, column);
  const { model: name, method, label } = at(record.arms, arm);
  const { lookUp } = await loadRecordedMethods(record.experiment, listNotReplayed(record));
  if (!lookUp(method)) throw new InputError(`${label} was not replayed, so its prompts cannot be rebuilt.`);
  const model = record.experiment.models.find((listed) => listed.name === name) ?? { name, pin: null };
  const key = JSON.stringify(model);
  const renderer =
    renderers.get(key) ?? (await engineFor(engines, model).promptRenderer(model, record.environment, site));
  if (renderer.problem === null) renderers.set(key, renderer);
  const run = { ...record, ...(await store.getExamples(columns.run)) };
  return {
    texts: await stepPrompts(run, arm, asked, item, renderer.render, lookUp),
    problem: renderer.problem,
  };
}

function enqueue<T>(read: () => Promise<T>): Promise<T> {
  const result = reading.then(read);
  reading = result.catch(() => (explored = undefined));
  return result;
}

/**
 * Indexes the columns' group, and returns which repeat they are. Reads only the items that are new. Like the figures, it
 * has only cohorts that every arm has finished.
 */
async function updateIndex(store: Store, { run, arms: shown }: Columns): Promise<Explored & { repeat: number }> {
  const { progress, startedAt, arms, experiment } = await getRecord(store, run);
  const { group, repeat } = at(arms, at(shown, 0));
  const key = JSON.stringify([run, startedAt, group]);
  if (explored?.key !== key || explored.cohorts > progress.cohorts) {
    const questions = await store.getAskedQuestions(run);
    const compared = comparedPlaces(
      shown.map((arm) => at(arms, arm)),
      experiment.baseline,
    );
    explored = { key, questions, index: new QuestionIndex(questions, shown.length, compared), cohorts: 0 };
  }
  if (explored.cohorts === progress.cohorts) return { ...explored, repeat };

  const known = explored.index.positions;
  const labels = shown.map((arm) => at(arms, arm).label);
  for (const [index, arm] of arms.entries()) {
    if (arm.group !== group) continue;
    const place = { column: labels.indexOf(arm.label), repeat: arm.repeat };
    if (arm.stop) explored.index.stopColumn(place.column);
    for await (const { position, cohort, item } of store.scoredItems(run, index, known)) {
      if (cohort < progress.cohorts && item.outcome !== "pending")
        explored.index.add({ ...place, position, cohort, item });
    }
  }
  explored.cohorts = progress.cohorts;
  delete explored.suspicions;
  return { ...explored, repeat };
}

/** For the dataset that `updateIndex` has just indexed. Every model and method has a say, and not only the group's. */
async function findSuspicions(store: Store, { run, arms: shown }: Columns): Promise<Map<string, string> | undefined> {
  if (!explored || explored.suspicions) return explored?.suspicions;
  const { arms } = await getRecord(store, run);
  const finder = new SuspectFinder();
  for (const [index, { dataset }] of arms.entries()) {
    if (dataset !== at(arms, at(shown, 0)).dataset) continue;
    for await (const { cohort, item } of store.scoredItems(run, index, new Set())) {
      if (cohort < explored.cohorts && item.outcome !== "pending")
        finder.add(item, at(explored.questions, item.question));
    }
  }
  return (explored.suspicions = new Map(
    finder.list().map((suspect) => [suspect.question.id, describeSuspect(suspect)]),
  ));
}

async function getRecord(store: Store, run: string): Promise<RunRecord> {
  const record = await store.getRecord(run);
  if (!record) throw new InputError("That run is not stored in this browser.");
  return record;
}
