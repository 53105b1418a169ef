import type { VNode } from "preact";
import type { RunRecord } from "../../results/run-record.ts";
import { RenameRunButton } from "../library/rename-run-button.tsx";
import { runNames } from "../state/library.ts";

export function RunName({ record }: { record: RunRecord }): VNode {
  const name = runNames.value.get(record.id);
  return (
    <div class="controls compact">
      {name === undefined ? <span class="hint">Unnamed run</span> : <strong>{name}</strong>}
      <RenameRunButton run={record} />
    </div>
  );
}
