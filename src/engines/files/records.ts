// Records of stored models, kept by name as JSON in the Cache API.

/** No such host exists, so a file that is missing from the cache is never requested from anyone. */
export const STORE_ORIGIN = "https://own-models.invalid/";

/** Where one kind of record is kept, and how a damaged one is told. */
export interface RecordKind<Stored> {
  cache: string;
  /** Under `STORE_ORIGIN`. */
  path: string;
  /** The fields that must be text. It may throw if the record lacks a part. */
  textsOf(record: Stored): unknown[];
}

/** `record` is what is left of its text. */
export interface DamagedRecord {
  name: string;
  record: string;
}

type Location = Pick<RecordKind<never>, "cache" | "path">;

/** Except those that are damaged. */
export async function listRecords<Stored>(kind: RecordKind<Stored>): Promise<Stored[]> {
  return (await readRecords(kind)).flatMap(({ record }) => parseRecord(kind, record) ?? []);
}

export async function listDamagedRecords<Stored>(kind: RecordKind<Stored>): Promise<DamagedRecord[]> {
  return (await readRecords(kind)).filter(({ record }) => !parseRecord(kind, record));
}

/** Replaces any record of that name. */
export async function saveRecord<Stored extends { name: string }>(
  kind: RecordKind<Stored>,
  record: Stored,
): Promise<void> {
  await (await caches.open(kind.cache)).put(keyOf(kind, record.name), Response.json(record));
}

export async function deleteRecord(kind: Location, name: string): Promise<void> {
  await (await caches.open(kind.cache)).delete(keyOf(kind, name));
}

function keyOf({ path }: Location, name: string): string {
  return `${STORE_ORIGIN}${path}?${new URLSearchParams({ name }).toString()}`;
}

async function readRecords(kind: Location): Promise<{ name: string; record: string }[]> {
  // A page that is not secure has no Cache API.
  if (!("caches" in globalThis)) return [];
  const cache = await caches.open(kind.cache);
  const keys = (await cache.keys()).filter(({ url }) => url.startsWith(`${STORE_ORIGIN}${kind.path}?`));
  return Promise.all(
    keys.map(async ({ url }) => ({
      name: new URL(url).searchParams.get("name") ?? "",
      record: (await (await cache.match(url))?.text().catch(() => "")) ?? "",
    })),
  );
}

/** Null if it is damaged. */
function parseRecord<Stored>(kind: RecordKind<Stored>, text: string): Stored | null {
  try {
    const record = JSON.parse(text) as Stored;
    return kind.textsOf(record).every((each) => typeof each === "string") ? record : null;
  } catch {
    return null;
  }
}
