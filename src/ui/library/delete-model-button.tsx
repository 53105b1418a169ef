import type { VNode } from "preact";
import { DeleteButton } from "../components/delete-button.tsx";
import type { RunAction } from "../hooks/use-action.ts";
import { deleteDownload } from "../state/model-downloads.ts";
import { canDelete } from "../state/run-actions.ts";
import { modelDeletionWarning } from "./deletion-warnings.ts";

interface Props {
  name: string;
  text?: string;
  label?: string;
  runAction: RunAction;
}

export function DeleteModelButton({ name, label, runAction, text }: Props): VNode {
  return (
    <DeleteButton
      subject={`the model ${name}`}
      warning={modelDeletionWarning(name)}
      label={label}
      disabled={!canDelete()}
      onDelete={() => runAction(deleteDownload(name))}
    >
      {text}
    </DeleteButton>
  );
}
