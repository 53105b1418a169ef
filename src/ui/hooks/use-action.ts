import { useSignal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";

/** For a view's actions: why the last one failed, and a function to start the next with. */
export function useAttempt(): [problem: string | null, attempt: (action: Promise<unknown>) => void] {
  const problem = useSignal<string | null>(null);
  return [
    problem.value,
    (action) => {
      problem.value = null;
      action.catch((error: unknown) => (problem.value = messageOf(error)));
    },
  ];
}
