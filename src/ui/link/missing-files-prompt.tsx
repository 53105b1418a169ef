import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { leftToRight } from "../../core/text-direction.ts";
import { Alert } from "../components/alert.tsx";
import { FileButton } from "../components/file-button.tsx";
import { useAction } from "../hooks/use-action.ts";

interface Props {
  text: string;
  label: string;
  isFolder?: boolean;
  onFiles: (files: File[]) => Promise<void>;
}

/** Asks for a dataset or a model folder that a link names but does not contain. */
export function MissingFilesPrompt({ text, label, isFolder = false, onFiles }: Props): VNode {
  const [problem, runAction] = useAction();
  const reading = useSignal(false);
  function read(files: File[]): void {
    reading.value = true;
    runAction(onFiles(files.sort((a, b) => a.name.localeCompare(b.name))).finally(() => (reading.value = false)));
  }
  return (
    <div class="notice">
      <p>{leftToRight(text)} It stays in this browser, unless a server runs the model.</p>
      <FileButton text={reading.value ? "Reading…" : label} picks={isFolder ? "folder" : "files"} onFiles={read} />
      <Alert message={problem} />
    </div>
  );
}
