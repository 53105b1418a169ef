import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../../core/errors.ts";

export interface Loaded<T> {
  /** The last that arrived, so that nothing on the page jumps while the next is on its way. */
  value: T | null;
  problem: string | null;
  /** It does not answer the present `inputs` yet. */
  stale: boolean;
}

/** Loads again whenever `inputs` change, and drops a reply that has been overtaken. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const key = JSON.stringify(inputs);
  const [last, setLast] = useState<Omit<Loaded<T>, "stale"> & { key?: string }>({ value: null, problem: null });
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setLast({ key, value, problem: null }),
      (error: unknown) => wanted && setLast({ key, value: null, problem: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [key]);
  return { value: last.value, problem: last.problem, stale: last.key !== key };
}
