import type { RenderableProps, VNode } from "preact";
import { Alert } from "../components/alert.tsx";
import { useAction } from "../hooks/use-action.ts";
import { libraryLoaded } from "../state/library.ts";
import { routeToHash } from "../state/route.ts";

/** What a visitor can do with one experiment of the study. The children come first. */
export function FindingActions({ name, children }: RenderableProps<{ name: string }>): VNode {
  const [problem, runAction] = useAction();
  const tryOn = (choice: "model" | "questions"): VNode => (
    <button
      class="small"
      disabled={!libraryLoaded.value}
      onClick={() => runAction(async () => (await import("./shipped-results.ts")).fillForm(name, choice))}
    >
      Try this on my {choice}
    </button>
  );
  return (
    <div class="finding-actions">
      {children}
      <a href={routeToHash({ view: "findings", name, run: true })}>Run it yourself</a>
      {tryOn("model")}
      {tryOn("questions")}
      <Alert message={problem} />
    </div>
  );
}
