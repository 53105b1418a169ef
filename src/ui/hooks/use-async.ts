import { useEffect, useState } from "preact/hooks";
import { describeError } from "../describe-error.ts";

export interface AsyncValue<T> {
  /** The latest result. It is kept while the next loads, so that the layout does not jump. */
  value: T | null;
  problem: string | null;
  /** Whether `value` still belongs to earlier `inputs`. */
  stale: boolean;
}

/** Calls `load` whenever `inputs` change, and ignores the results of earlier calls. */
export function useAsync<T>(load: () => Promise<T>, inputs: unknown[]): AsyncValue<T> {
  const key = JSON.stringify(inputs);
  const [last, setLast] = useState<Omit<AsyncValue<T>, "stale"> & { key?: string }>({ value: null, problem: null });
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setLast({ key, value, problem: null }),
      (error: unknown) => wanted && setLast({ key, value: null, problem: describeError(error) }),
    );
    return () => void (wanted = false);
  }, [key]);
  return { value: last.value, problem: last.problem, stale: last.key !== key };
}
