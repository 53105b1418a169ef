import type { VNode } from "preact";
import { Alert } from "../components/alert.tsx";
import { useAsync } from "../hooks/use-async.ts";
import { service } from "../state/library.ts";

/** Says why a run cannot be shown. */
export function MissingRun({ id }: { id: string }): VNode {
  const { value: reason, problem } = useAsync(() => service.runs.whyMissing(id), [id]);
  return <Alert message={reason ?? problem} />;
}
