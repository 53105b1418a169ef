import { at, sum } from "../../../core/lists.ts";
import { concatenate } from "../../../core/token-ids.ts";
import type { BatchBackend } from "./backend.ts";
import type { ChunkSizer } from "./chunk-sizer.ts";
import { checkLogits } from "./logits.ts";
import { PassPlanner, type PlannedPiece, type ActiveSequence } from "./pass-planner.ts";
import type { ScheduledRequest, Scheduler } from "./scheduler.ts";

/**
 * How many sequences the planner can choose from. Most of a question's prompts must wait for its first prompt's prefix,
 * so filling a pass takes the prompts of several questions.
 */
const LOOKAHEAD = 96;
/** While the GPU is idle, only this many sequences are tokenised before the first pass starts. */
const ENOUGH_TO_START = 16;

interface TrackedSequence<R> extends ActiveSequence {
  owner: { request: R; unfinished: number };
}

/** CPU work on a pass's logits, which can overlap the next pass. Returns the requests that are complete. */
type ReadLogits<R> = () => R[];

/** Computes many requests at a time, on sequences forked from their shared prefixes. */
export class BatchScheduler implements Scheduler {
  readonly #backend: BatchBackend;
  readonly #sizer: ChunkSizer;
  readonly #planner: PassPlanner;

  constructor(backend: BatchBackend, sizer: ChunkSizer) {
    this.#backend = backend;
    this.#sizer = sizer;
    this.#planner = new PassPlanner(backend);
  }

  /** While the GPU runs a pass, the CPU reads the previous pass's logits, yields its requests and tokenises more. */
  async *run<R extends ScheduledRequest>(requests: Iterable<R>, signal?: AbortSignal): AsyncGenerator<R> {
    const pending = requests[Symbol.iterator]();
    const actives = new Set<TrackedSequence<R>>();
    let readLogits: ReadLogits<R> = () => [];
    let pass: Promise<ReadLogits<R>> | null = null;
    try {
      do {
        pass = actives.size > 0 && !signal?.aborted ? this.#pass(actives) : null;
        // The pass may reject while this generator is suspended at a `yield`. The `await` below rethrows the error.
        pass?.catch(() => undefined);
        yield* readLogits();
        if (!pass && actives.size > 0) signal?.throwIfAborted();
        yield* takeRequests(pending, actives, pass ? LOOKAHEAD : ENOUGH_TO_START);
        readLogits = (await pass) ?? (() => []);
      } while (pass !== null || actives.size > 0);
    } finally {
      await pass?.catch(() => undefined);
      for (const { branch } of actives) if (branch) this.#planner.tree.release(branch);
    }
  }

  forget(): void {
    this.#planner.tree.clear();
  }

  async #pass<R extends ScheduledRequest>(actives: Set<TrackedSequence<R>>): Promise<ReadLogits<R>> {
    const pieces = this.#planner.plan([...actives], this.#sizer.size);
    const tokens = sum(pieces.map(({ ids }) => ids.length));
    const { result: rows, seconds } = await this.#sizer.time(tokens, () => this.#backend.forward(pieces));

    at(pieces, 0).active.owner.request.work.passes++;
    const results = pieces.map((piece) => {
      const { work } = piece.active.owner.request;
      work.computedTokens += piece.ids.length;
      work.seconds += (seconds * piece.ids.length) / tokens;
      const logits = rows.splice(0, piece.reads);
      const isDone = this.#advance(piece, logits);
      if (isDone) actives.delete(piece.active);
      return { active: piece.active, logits, first: piece.branch.length - piece.reads + 1, isDone };
    });

    return () => {
      // One invalid row of logits makes the whole pass suspect.
      for (const { logits } of results) logits.forEach(checkLogits);
      return results.flatMap(({ active: { sequence, owner }, logits, first, isDone }) => {
        for (const [index, row] of logits.entries()) sequence.read?.(row, first + index);
        return isDone && --owner.unfinished === 0 ? [owner.request] : [];
      });
    };
  }

  /** Records a computed piece, and appends the next generated token, if any. Returns whether the sequence is done. */
  #advance({ active, branch }: PlannedPiece<ActiveSequence>, logits: readonly Float32Array[]): boolean {
    branch.computed = branch.length;
    if (branch.length < active.ids.length) return false;
    const next = active.sequence.next?.(checkLogits(at(logits, logits.length - 1)));
    if (next === undefined) this.#planner.tree.release(branch);
    else active.ids = concatenate(active.ids, Int32Array.of(next));
    return next === undefined;
  }
}

/** Takes requests from `pending` until `count` sequences are active. Yields any request with nothing to compute. */
function* takeRequests<R extends ScheduledRequest>(
  pending: Iterator<R>,
  actives: Set<TrackedSequence<R>>,
  count: number,
): Generator<R> {
  while (actives.size < count) {
    const next = pending.next();
    if (next.done) return;
    const owner = { request: next.value, unfinished: next.value.sequences.length };
    for (const sequence of owner.request.sequences) actives.add({ sequence, ids: sequence.ids, branch: null, owner });
    if (owner.unfinished === 0) yield owner.request;
  }
}
