import { at } from "../core/lists.ts";
import type { Model, Reply, Request } from "../core/model.ts";

export type Submit = (request: Request) => Promise<Reply>;

/** Must await nothing but its own requests. */
export type Task = (submit: Submit) => Promise<void>;

export interface WaveOptions {
  signal?: AbortSignal;
  onSubmit?: (request: Request) => void;
  afterWave?: () => Promise<void>;
}

/**
 * Runs tasks concurrently, and sends their requests to the model in batches ("waves"). A wave is sent when every task
 * is waiting or done, without a timer, which a background tab would throttle. A task receives all its replies together,
 * in request order, so that its follow-up requests share the next wave.
 */
export async function runInWaves(
  tasks: readonly Task[],
  model: Pick<Model, "answer">,
  options: WaveOptions = {},
): Promise<void> {
  let queue: { request: Request; deliver: (reply: Reply) => void }[] = [];
  const busy = new Set<Task>(tasks);
  const failures: unknown[] = [];
  let onAllIdle = (): void => undefined;

  function markIdle(task: Task): void {
    busy.delete(task);
    if (busy.size === 0) onAllIdle();
  }

  async function start(task: Task): Promise<void> {
    let awaited = 0;
    let done = false;
    const held: (() => void)[] = [];
    const submit: Submit = (request) =>
      new Promise((resolve) => {
        awaited++;
        options.onSubmit?.(request);
        const place = held.push(() => undefined) - 1;
        queue.push({
          request,
          deliver(reply) {
            held[place] = () => resolve(reply);
            if (--awaited > 0) return;
            if (!done) busy.add(task);
            for (const release of held.splice(0)) release();
          },
        });
        markIdle(task);
      });
    await task(submit).catch((error: unknown) => failures.push(error));
    done = true;
    markIdle(task);
  }

  async function untilAllIdle(): Promise<void> {
    if (busy.size > 0) await new Promise<void>((resolve) => (onAllIdle = resolve));
    if (failures.length > 0) throw failures[0];
  }

  for (const task of tasks) void start(task);
  await untilAllIdle();
  while (queue.length > 0) {
    options.signal?.throwIfAborted();
    const wave = queue;
    queue = [];
    const unanswered = new Set(wave.keys());
    const requests = wave.map(({ request }) => request);
    for await (const [index, reply] of model.answer(requests, options.signal)) {
      if (unanswered.delete(index)) at(wave, index).deliver(reply);
    }
    if (unanswered.size > 0)
      throw new Error(`The model left ${unanswered.size} of ${wave.length} requests unanswered.`);
    await untilAllIdle();
    await options.afterWave?.();
  }
}
