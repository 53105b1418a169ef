import { useSignal } from "@preact/signals";
import { describeError } from "../describe-error.ts";

/** Watches an action that is under way, or calls a function that may throw. */
export type RunAction = (action: Promise<unknown> | (() => unknown)) => void;

/** Returns the last action's error message, and a function that clears the message and runs a new action. */
export function useAction(): [problem: string | null, runAction: RunAction] {
  const problem = useSignal<string | null>(null);
  const runAction: RunAction = (action) => {
    problem.value = null;
    const done = new Promise((resolve) => resolve(typeof action === "function" ? action() : action));
    done.catch((error: unknown) => (problem.value = describeError(error)));
  };
  return [problem.value, runAction];
}
