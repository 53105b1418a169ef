import type { Answer } from "../core/model.ts";
import type { AnswerCache } from "../runner/answer-cache.ts";
import type { Answers } from "../storage/answers.ts";
import type { AnswerKey } from "../storage/database.ts";
import type { Space } from "../recovery/quota-guard.ts";

export interface Filing {
  /** Null for a trial, which is not stored. */
  run: string | null;
  model: string;
  /**
   * - `shared`: with every run's answers.
   * - `own`: for this run alone.
   * - `doubted`: the same, and apart from those, since prompts in pieces are wrong on this GPU, or may be.
   */
  shelf: "shared" | "own" | "doubted";
}

/** One model's answers in one run, and where they are filed. */
export class RunAnswers implements AnswerCache {
  readonly #answers: Answers;
  readonly #space: Space;
  readonly #filing: Filing;
  #wave = 0;

  constructor(answers: Answers, space: Space, filing: Filing) {
    this.#answers = answers;
    this.#space = space;
    this.#filing = filing;
  }

  async getAnswers(hashes: readonly string[]): Promise<(Answer | undefined)[]> {
    const { run, model, shelf } = this.#filing;
    const wave = this.#wave++;
    if (run !== null && shelf === "shared")
      await this.#space.write(() => this.#answers.reserve([run, wave, model], hashes));
    return this.#answers.get(hashes.map((hash) => this.#keyOf(hash)));
  }

  async putAnswers(entries: readonly [string, Answer][]): Promise<void> {
    if (this.#filing.run === null && this.#filing.shelf !== "shared") return;
    const filed = entries.map(([hash, reply]): [AnswerKey, Answer] => [this.#keyOf(hash), reply]);
    await this.#space.write(() => this.#answers.put(filed));
  }

  #keyOf(hash: string): AnswerKey {
    const { run, shelf } = this.#filing;
    return shelf === "shared" ? hash : [run ?? "", `${shelf} ${hash}`];
  }
}
