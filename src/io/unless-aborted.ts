/** Rejects with the signal's reason as soon as it aborts. Unlike `Promise.race`, it keeps nothing once `work` settles. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason as Error);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void work.then(resolve, reject).then(() => signal?.removeEventListener("abort", abort));
  });
}
