// Finds the stored runs, datasets and models that are damaged, and exports or deletes them.
import { toJsonFile } from "../../io/large-json.ts";
import { withRunLock } from "../../recovery/locks.ts";
import { fieldsOf } from "../../storage/checks.ts";
import { DamagedRunError, type Store } from "../../storage/store.ts";
import type { ServiceContext } from "./context.ts";
import { remove as removeModel } from "./models.ts";

export type Damaged =
  /** `part` is "record" if the run cannot be listed, and otherwise "answers". The other two are given if still known. */
  | { kind: "run"; id: string; part: "record" | "answers"; subjects: string[]; startedAt: string | null }
  | { kind: "dataset"; source: string; pin: string }
  | { kind: "model"; name: string; record: string };

/** What the lists of runs, datasets and models leave out. */
export async function listUnlisted({ store, engines }: ServiceContext): Promise<Damaged[]> {
  const models = await Promise.all(engines.flatMap(({ files }) => files?.listDamaged() ?? []));
  const found: Damaged[] = models.flat().map(({ name, record }) => ({ kind: "model", name, record }));
  const ids = await store.runIds();
  const listed = new Set((await store.listRuns()).map(({ id }) => id));
  for (const id of ids) if (!listed.has(id)) found.push(await describeRun(store, id, "record"));
  const keys = await store.datasetKeys();
  const summaries = await store.listDatasets();
  for (const [source, pin] of keys) {
    if (!summaries.some(({ reference }) => reference.source === source && reference.pin === pin))
      found.push({ kind: "dataset", source, pin });
  }
  return found;
}

/** Reads all of every listed dataset and run. That can take a while. */
export async function checkContents({ store }: ServiceContext): Promise<Damaged[]> {
  const found: Damaged[] = [];
  for (const { source, pin } of (await store.listDatasets()).map(({ reference }) => reference))
    if (!(await store.getQuestions(pin))) found.push({ kind: "dataset", source, pin });
  for (const { id } of await store.listRuns()) {
    await store.getRun(id).catch(async (error: unknown) => {
      if (!(error instanceof DamagedRunError)) throw error;
      found.push(await describeRun(store, id, "answers"));
    });
  }
  return found;
}

/** Whatever is left of it, as JSON. */
export async function salvage({ store }: ServiceContext, entry: Damaged): Promise<Blob> {
  if (entry.kind === "model") return new Blob([entry.record]);
  return toJsonFile(
    await (entry.kind === "run" ? store.salvageRun(entry.id) : store.salvageDataset([entry.source, entry.pin])),
  );
}

export function remove(context: ServiceContext, entry: Damaged): Promise<void> {
  const { store } = context;
  if (entry.kind === "model") return removeModel(context, entry.name);
  if (entry.kind === "dataset") return store.deleteDataset([entry.source, entry.pin]);
  return withRunLock(entry.id, () => store.deleteRun(entry.id));
}

async function describeRun(store: Store, id: string, part: "record" | "answers"): Promise<Damaged> {
  const { experiment, startedAt } = fieldsOf(await store.salvageRecord(id));
  const { models, datasets } = fieldsOf(experiment);
  const subjects = [models, datasets]
    .flat()
    .map((spec) => fieldsOf(spec).name)
    .filter((name) => typeof name === "string");
  const isDated = typeof startedAt === "string" && !Number.isNaN(Date.parse(startedAt));
  return { kind: "run", id, part, subjects, startedAt: isDated ? startedAt : null };
}
