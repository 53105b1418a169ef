import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Class } from "../../core/question.ts";
import { formatClassLines, parseClassLines } from "../../datasets/classes/class-lines.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import type { Binding } from "../components/inputs.tsx";
import { useAction } from "../hooks/use-action.ts";
import { service } from "../state/library.ts";

const EXAMPLE = "Left empty, the classes are the file's labels.\nrefund: wants money back\n1 = delivery";

/** The classes of a classification set, typed one a line or read from a file. */
export function ClassesInput({ value, onChange }: Binding<Class[]>): VNode {
  const [problem, runAction] = useAction();
  /** Shown as it was typed, for as long as the classes are those that it gave. */
  const typed = useSignal<{ text: string; classes: Class[] } | null>(null);
  function onType(text: string): void {
    typed.value = { text, classes: parseClassLines(text) };
    onChange(typed.value.classes);
  }
  return (
    <div class="classes-input">
      <label class="field">
        <span>Classes, one a line, with any number before and description after</span>
        <textarea
          rows={4}
          dir="auto"
          placeholder={EXAMPLE}
          value={typed.value?.classes === value ? typed.value.text : formatClassLines(value)}
          onInput={({ currentTarget }) => onType(currentTarget.value)}
        />
      </label>
      <FileButton
        text="Classes from a file…"
        onFiles={([file]) => file && runAction(async () => onChange(await service.datasets.readClasses(file)))}
      />
      <Alert message={problem} />
    </div>
  );
}
