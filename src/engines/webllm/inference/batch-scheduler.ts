import { at, sum } from "../../../core/lists.ts";
import type { BatchBackend } from "./backend.ts";
import type { Job, Scheduler } from "./scheduler.ts";
import { checkLogits } from "./logits.ts";
import type { Pacer } from "./pacer.ts";
import { PassPlanner, type PlannedPiece, type Walker } from "./pass-planner.ts";
import { concatenate } from "../../../core/token-ids.ts";

/**
 * How many sequences the planner can choose from. Most of a question's prompts must wait for its first prompt's prefix,
 * so filling a pass takes the prompts of several questions.
 */
const LOOKAHEAD = 96;
/** While the GPU is idle, only this many sequences are tokenised before the first pass starts. */
const ENOUGH_TO_START = 16;

interface Entered<Each> extends Walker {
  entry: { job: Each; open: number };
}

/** CPU work on a pass's logits, which can overlap the next pass. Returns the requests that are complete. */
type Aftermath<Each> = () => Each[];

/** Computes many requests at a time, on sequences forked from their shared prefixes. */
export class BatchScheduler implements Scheduler {
  readonly #backend: BatchBackend;
  readonly #pacer: Pacer;
  readonly #planner: PassPlanner;

  constructor(backend: BatchBackend, pacer: Pacer) {
    this.#backend = backend;
    this.#pacer = pacer;
    this.#planner = new PassPlanner(backend);
  }

  /** While the GPU runs a pass, the CPU reads the previous pass's logits, yields its requests and tokenises more. */
  async *run<Each extends Job>(jobs: Iterable<Each>, signal?: AbortSignal): AsyncGenerator<Each> {
    const coming = jobs[Symbol.iterator]();
    const walkers = new Set<Entered<Each>>();
    let aftermath: Aftermath<Each> = () => [];
    let pass: Promise<Aftermath<Each>> | null = null;
    try {
      do {
        pass = walkers.size > 0 && !signal?.aborted ? this.#pass(walkers) : null;
        // The pass may reject while this generator is suspended at a `yield`. The `await` below rethrows the error.
        pass?.catch(() => undefined);
        yield* aftermath();
        if (!pass && walkers.size > 0) signal?.throwIfAborted();
        yield* take(coming, walkers, pass ? LOOKAHEAD : ENOUGH_TO_START);
        aftermath = (await pass) ?? (() => []);
      } while (pass !== null || walkers.size > 0);
    } finally {
      await pass?.catch(() => undefined);
      for (const { branch } of walkers) if (branch) this.#planner.tree.release(branch);
    }
  }

  forget(): void {
    this.#planner.tree.clear();
  }

  async #pass<Each extends Job>(walkers: Set<Entered<Each>>): Promise<Aftermath<Each>> {
    const pieces = this.#planner.plan([...walkers], this.#pacer.size);
    const tokens = sum(pieces.map(({ ids }) => ids.length));
    const { result: rows, seconds } = await this.#pacer.time(tokens, () => this.#backend.forward(pieces));

    at(pieces, 0).walker.entry.job.work.passes++;
    const readings = pieces.map((piece) => {
      const { work } = piece.walker.entry.job;
      work.computedTokens += piece.ids.length;
      work.seconds += (seconds * piece.ids.length) / tokens;
      const logits = rows.splice(0, piece.reads);
      const ended = this.#advance(piece, logits);
      if (ended) walkers.delete(piece.walker);
      return { walker: piece.walker, logits, first: piece.branch.length - piece.reads + 1, ended };
    });

    return () => {
      // One invalid row of logits makes the whole pass suspect.
      for (const { logits } of readings) logits.forEach(checkLogits);
      return readings.flatMap(({ walker: { walk, entry }, logits, first, ended }) => {
        for (const [index, row] of logits.entries()) walk.read?.(row, first + index);
        return ended && --entry.open === 0 ? [entry.job] : [];
      });
    };
  }

  /** Records a computed piece, and appends the next generated token, if any. Returns whether the sequence is done. */
  #advance({ walker, branch }: PlannedPiece<Walker>, logits: readonly Float32Array[]): boolean {
    branch.computed = branch.length;
    if (branch.length < walker.ids.length) return false;
    const next = walker.walk.next?.(checkLogits(at(logits, logits.length - 1)));
    if (next === undefined) this.#planner.tree.release(branch);
    else walker.ids = concatenate(walker.ids, Int32Array.of(next));
    return next === undefined;
  }
}

/** Takes requests from `pending` until `count` sequences are active. Yields any request with nothing to compute. */
function* take<Each extends Job>(coming: Iterator<Each>, walkers: Set<Entered<Each>>, count: number): Generator<Each> {
  while (walkers.size < count) {
    const next = coming.next();
    if (next.done) return;
    const entry = { job: next.value, open: next.value.walks.length };
    for (const walk of entry.job.walks) walkers.add({ walk, ids: walk.ids, branch: null, entry });
    if (entry.open === 0) yield entry.job;
  }
}
