import { at } from "../../core/lists.ts";

/**
 * Starts jobs in order, at most `limit` at once, and yields results as they arrive. No job starts while the generator
 * is suspended, so a paused run sends nothing. The first failure cancels the rest, and is thrown after the results that
 * arrived.
 */
export async function* mapConcurrently<Job, Result>(
  jobs: readonly Job[],
  limit: number,
  perform: (job: Job, signal: AbortSignal) => Promise<Result>,
  signal?: AbortSignal,
): AsyncGenerator<Result> {
  const aborter = new AbortController();
  const ended = AbortSignal.any([aborter.signal, ...(signal ? [signal] : [])]);
  const results: Result[] = [];
  let [started, running] = [0, 0];
  let wake = (): void => undefined;

  async function start(job: Job): Promise<void> {
    await perform(job, ended).then(
      (result) => results.push(result),
      (error: unknown) => aborter.abort(error),
    );
    running--;
    wake();
  }

  try {
    for (;;) {
      while (results.length > 0) yield* results.splice(0);
      for (; !ended.aborted && running < limit && started < jobs.length; running++) void start(at(jobs, started++));
      if (running === 0) break;
      await new Promise<void>((resolve) => (wake = resolve));
    }
    ended.throwIfAborted();
  } finally {
    aborter.abort();
  }
}
