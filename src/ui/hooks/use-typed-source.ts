import { type Signal, useSignal } from "@preact/signals";
import { usePendingEdit } from "../state/pending-edits.ts";

/**
 * A field that names a model or a dataset to load in place of `replaces`. Until it is loaded, it is a pending edit.
 * `open` resolves to whether it has taken effect. `variant` is any other input that `open` depends on.
 */
export function useTypedSource(
  initial: string,
  replaces: string,
  open: (text: string) => Promise<boolean>,
  variant = "",
): { typed: Signal<string>; load: () => Promise<boolean> } {
  const typed = useSignal(initial);
  const applied = useSignal<string | null>(null);
  const text = typed.value.trim();
  const input = text === "" ? null : `${text} ${variant}`;
  async function load(): Promise<boolean> {
    if (input === null) return false;
    applied.value = input;
    let isLoaded = false;
    try {
      return (isLoaded = await open(text));
    } finally {
      if (!isLoaded) applied.value = null;
    }
  }
  const discard = (): void => void (typed.value = "");
  usePendingEdit(input === applied.value ? null : input, {
    description: `loads ${text}`,
    apply: load,
    discard,
    replaces,
  });
  return { typed, load };
}
