import type { z } from "zod";
import { duration } from "../../core/format-text.ts";
import type { Failure, Operation, Send } from "../servers/send-request.ts";
import { describe, EndpointError, mayPass, TOO_MANY_REQUESTS } from "./errors.ts";

const ATTEMPTS = { usual: 8, few: 4 };
/** Seconds. Each wait is twice the last, and up to a quarter more at random, so that requests do not return in step. */
const BACKOFF = { first: 0.5, most: 30, jitter: 0.25 };
const DAMAGED: Failure = { status: null, reason: "the reply lacks what was asked for" };

export interface ClientOptions {
  /** Told why the run is waiting. */
  onWait?: (text: string) => void;
  /** In place of a timer. */
  sleep?: (seconds: number, signal?: AbortSignal) => Promise<void>;
}

export interface Call<T> {
  operation: Operation;
  body?: object;
  /** A reply of another shape counts as damaged, and is asked for again. */
  reply: z.ZodType<T>;
  /** Which failures may be the server's way of saying no. Those get few attempts. */
  doubts?: (failure: Failure) => boolean;
  signal?: AbortSignal;
}

/** Asks one endpoint, again and again while its failures may pass. */
export class Client {
  readonly endpoint: string;
  readonly #send: Send;
  readonly #options: ClientOptions;
  /** The waits that the server has asked for. They hold back every request, not just the one that was refused. */
  readonly #holds = new Set<Promise<void>>();
  #successes = 0;

  constructor(endpoint: string, send: Send, options: ClientOptions = {}) {
    this.endpoint = endpoint;
    this.#send = send;
    this.#options = options;
  }

  /** Rejects with an `EndpointError`. */
  async call<T>({ operation, body, reply, doubts, signal }: Call<T>): Promise<T> {
    const failed = { limited: 0, otherwise: 0 };
    for (let seen = this.#successes; ;) {
      while (this.#holds.size > 0) await Promise.all(this.#holds);
      signal?.throwIfAborted();
      const exchange = await this.#send(operation, body, signal);
      const read = "json" in exchange ? reply.safeParse(exchange.json) : undefined;
      if (read?.success) {
        this.#successes++;
        return read.data;
      }

      const failure = "json" in exchange ? DAMAGED : exchange;
      // A rate limit that lets other requests through is no reason to give up.
      if (seen !== this.#successes) [seen, failed.limited] = [this.#successes, 0];
      const count = failure.status === TOO_MANY_REQUESTS ? ++failed.limited : ++failed.otherwise;
      const attempts = doubts?.(failure) ? ATTEMPTS.few : ATTEMPTS.usual;
      if (!mayPass(failure) || count >= attempts) throw new EndpointError(this.endpoint, failure);
      await this.#wait(failure, count, signal);
    }
  }

  async #wait(failure: Failure, count: number, signal?: AbortSignal): Promise<void> {
    const { onWait, sleep = sleepFor } = this.#options;
    const backoff = Math.min(BACKOFF.first * 2 ** (count - 1), BACKOFF.most) * (1 + BACKOFF.jitter * Math.random());
    const seconds = Math.max(backoff, failure.retryAfter ?? 0);
    onWait?.(`Trying ${new URL(this.endpoint).host} again in ${duration(seconds)} (${describe(failure)})`);
    const wait = sleep(seconds, signal);
    if (failure.status === TOO_MANY_REQUESTS || failure.retryAfter !== undefined) this.#holds.add(wait);
    await wait;
    this.#holds.delete(wait);
  }
}

/** Ends early, and without an error, on `signal`. */
function sleepFor(seconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, signal?.aborted ? 0 : 1000 * seconds);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}
