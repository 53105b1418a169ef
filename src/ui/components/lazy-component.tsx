import { signal } from "@preact/signals";
import { type ComponentType, h, type VNode } from "preact";
import { messageOf } from "../../core/errors.ts";
import { Alert } from "./alert.tsx";

/** Wraps a component so that its script is fetched when it is first rendered. */
export function lazyComponent<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): (props: Props) => VNode<Props> | VNode | null {
  const state = signal<{ View: ComponentType<Props> } | { problem: string } | null>(null);
  let loading: Promise<unknown> | undefined;
  return (props) => {
    loading ??= load().then(
      (View) => (state.value = { View }),
      (error: unknown) =>
        (state.value = { problem: `This view could not be loaded (${messageOf(error)}). Reload the page.` }),
    );
    if (state.value === null) return null;
    return "View" in state.value ? h(state.value.View, props) : <Alert message={state.value.problem} />;
  };
}
