import { useSignal } from "@preact/signals";
import { messageOf } from "../../core/errors.ts";

export type RunAction = (action: Promise<unknown>) => void;

/** Returns the last action's error message, and a function that clears the message and watches a new action. */
export function useAction(): [problem: string | null, runAction: RunAction] {
  const problem = useSignal<string | null>(null);
  return [
    problem.value,
    (action) => {
      problem.value = null;
      action.catch((error: unknown) => (problem.value = messageOf(error)));
    },
  ];
}
