import { InputError } from "../core/errors.ts";
import { type RunFile, toRunFile } from "../results/run-file/run-file.ts";
import type { Store } from "./store.ts";

export async function storedRunFile(store: Store, id: string): Promise<RunFile> {
  const run = await store.getRun(id);
  if (!run) throw new InputError("That run is not stored in this browser.");
  return toRunFile({ ...run.record, opened: undefined }, run.questions, run.items);
}
