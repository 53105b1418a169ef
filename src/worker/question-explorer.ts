// The worker's side of the question explorer. A run's items stay here, and the page gets only what it shows.
import { resolveMethod } from "../methods/registry.ts";
import { InputError } from "../core/errors.ts";
import type { Item } from "../core/item.ts";
import { at } from "../core/lists.ts";
import type { AskedQuestion } from "../experiment/plan.ts";
import type { RunRecord } from "../results/run-record.ts";
import type { Site } from "../io/download.ts";
import { QuestionIndex, type QuestionPage, type Selection } from "../results/question-index.ts";
import { stepPrompts } from "../results/step-prompts.ts";
import type { Store } from "../storage/store.ts";
import { type Engine, engineFor, type PromptRenderer } from "../engines/engine.ts";

/** The arms that are shown side by side: one repeat of one group. */
export interface Columns {
  run: string;
  arms: number[];
}

export interface OpenQuestion {
  question: AskedQuestion;
  /** By column. */
  items: Item[];
}

export interface Prompts {
  /** By step; null where it has none. */
  texts: (string | null)[];
  /** Why the prompts lack the chat template, or null if they have it. */
  problem: string | null;
}

interface Explored {
  key: string;
  questions: AskedQuestion[];
  index: QuestionIndex;
  /** How many of the run's cohorts are in the index. */
  cohorts: number;
}

export class QuestionExplorer {
  readonly #store: Store;
  readonly #engines: readonly Engine[];
  readonly #site: Site;
  readonly #renderers = new Map<string, PromptRenderer>();
  #explored: Explored | undefined;
  /** Reads are queued, so that none sees a half-filled index. */
  #reading: Promise<unknown> = Promise.resolve();

  constructor(store: Store, engines: readonly Engine[], site: Site) {
    this.#store = store;
    this.#engines = engines;
    this.#site = site;
  }

  async page(columns: Columns, selection: Selection): Promise<QuestionPage> {
    return this.#enqueue(async () => (await this.#upToDate(columns)).index.page(selection));
  }

  async question(columns: Columns, position: number): Promise<OpenQuestion> {
    const { questions } = await this.#enqueue(() => this.#upToDate(columns));
    const items = await Promise.all(
      columns.arms.map(async (arm) => {
        const entered = await this.#store.getItem(columns.run, arm, position);
        if (!entered || entered.item.outcome === "pending") throw new InputError("That question has no answers yet.");
        return entered.item;
      }),
    );
    return { question: at(questions, at(items, 0).question), items };
  }

  async prompts(columns: Columns, position: number, column: number): Promise<Prompts> {
    const { question, items } = await this.question(columns, position);
    const item = at(items, column);
    const recorded = item.steps.map(({ prompt }) => prompt ?? null);
    if (recorded.some((text) => text !== null)) return { texts: recorded, problem: null };

    const record = await this.#record(columns.run);
    const arm = at(columns.arms, column);
    const { model: name } = at(record.arms, arm);
    const model = record.experiment.models.find((listed) => listed.name === name) ?? { name, pin: null };
    const key = JSON.stringify(model);
    const renderer =
      this.#renderers.get(key) ??
      (await engineFor(this.#engines, model).promptRenderer(model, record.environment, this.#site));
    if (renderer.problem === null) this.#renderers.set(key, renderer);
    const run = { ...record, ...(await this.#store.getExamples(columns.run)) };
    return {
      texts: await stepPrompts(run, arm, question, item, renderer.render, resolveMethod),
      problem: renderer.problem,
    };
  }

  #enqueue<T>(read: () => Promise<T>): Promise<T> {
    const result = this.#reading.then(read);
    this.#reading = result.catch(() => (this.#explored = undefined));
    return result;
  }

  /** Reads only the items that are new. Like the figures, it has only cohorts that every arm has finished. */
  async #upToDate({ run, arms }: Columns): Promise<Explored> {
    const { progress, startedAt } = await this.#record(run);
    const key = JSON.stringify([run, startedAt, arms]);
    if (this.#explored?.key !== key || this.#explored.cohorts > progress.cohorts) {
      const questions = await this.#store.getAskedQuestions(run);
      this.#explored = { key, questions, index: new QuestionIndex(questions, arms.length), cohorts: 0 };
    }
    const explored = this.#explored;
    if (explored.cohorts === progress.cohorts) return explored;

    const known = explored.index.positions;
    for (const [column, arm] of arms.entries()) {
      for await (const { position, cohort, item } of this.#store.scoredItems(run, arm, known)) {
        if (cohort < progress.cohorts && item.outcome !== "pending")
          explored.index.add({ column, position, cohort, item });
      }
    }
    explored.cohorts = progress.cohorts;
    return explored;
  }

  async #record(run: string): Promise<RunRecord> {
    const record = await this.#store.getRecord(run);
    if (!record) throw new InputError("That run is not stored in this browser.");
    return record;
  }
}
