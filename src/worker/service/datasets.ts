import type { Class } from "../../core/question.ts";
import { datasetFromJson } from "../../datasets/dataset-json.ts";
import type { DatasetReference } from "../../datasets/parsed-dataset.ts";
import type { Network } from "../../datasets/sources/fetch-file.ts";
import type { DatasetSummary } from "../../datasets/sources/open-dataset.ts";
import type { DatasetRole } from "../../datasets/sources/splits.ts";
import { importDataset } from "../../session/find-dataset.ts";
import type { ServiceContext } from "./context.ts";

interface DataRequest {
  reference: DatasetReference;
  role: DatasetRole;
  /** Empty unless the source is the user's files. */
  files: File[];
}

/** Cancels the latest `add` for each role. */
const imports: Partial<Record<DatasetRole, AbortController>> = {};

export function list({ store }: ServiceContext): Promise<DatasetSummary[]> {
  return store.listDatasets();
}

/** Reads and stores a dataset. A later call cancels an earlier one for the same role. */
export function add(
  context: ServiceContext,
  { reference, role, files }: DataRequest,
  onProgress: Network["onProgress"],
): Promise<DatasetSummary> {
  cancelAdd(context, role);
  const { signal } = (imports[role] = new AbortController());
  return importDataset(reference, role, files, { ...context, signal, onProgress });
}

export function cancelAdd(_: ServiceContext, role: DatasetRole): void {
  imports[role]?.abort(new Error("It was cancelled."));
}

export async function readClasses(_: ServiceContext, file: File): Promise<Class[]> {
  const { readClassFile } = await import("../../datasets/classes/read-class-file.ts");
  return readClassFile({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
}

/** Stores a dataset that the command has read, and serves at `url`. */
export async function addFromCommand({ store }: Pick<ServiceContext, "store">, url: string): Promise<void> {
  await store.putDataset(datasetFromJson(await (await fetch(url)).text()));
}

/** Unless `evenIfUsed`, keeps a dataset that a stored run would need to be resumed or extended. */
export async function remove(
  { store }: ServiceContext,
  { source, pin }: DatasetSummary["reference"],
  { evenIfUsed = false } = {},
): Promise<void> {
  const specs = evenIfUsed ? [] : (await store.listRuns()).flatMap(({ experiment }) => experiment.datasets);
  if (!specs.some((spec) => spec.pin === pin || spec.demos?.pin === pin)) await store.deleteDataset([source, pin]);
}
