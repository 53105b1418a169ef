import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetRead, parquetSchema } from "hyparquet";
import { withDamagedFileError } from "../../../io/damaged-file.ts";
import type { LimitCounter } from "../../../io/limit-counter.ts";
import { checkRows } from "../limits.ts";
import type { RecordRow, Sheet, Table } from "../table.ts";
import { PARSERS, withoutLossyTypes, createRowConverter } from "./convert-values.ts";
import { checkPages, checkSchemaDepth, COMPRESSORS } from "./pages.ts";

const KIND = "Parquet file";

export function openParquet(bytes: Uint8Array, unpacked: LimitCounter): Promise<Sheet> {
  const file: AsyncBuffer = {
    byteLength: bytes.length,
    // Copied by the constructor, because `slice` on Node's Buffer shares memory.
    slice: (start, end) => new Uint8Array(bytes.subarray(start, end)).buffer,
  };
  return withDamagedFileError(KIND, async () => {
    const metadata = await parquetMetadataAsync(file, { geoparquet: false });
    checkRows(Number(metadata.num_rows));
    checkSchemaDepth(metadata.schema);
    checkPages(bytes, metadata, unpacked);
    return { name: null, read: () => withDamagedFileError(KIND, () => readTable(file, metadata)) };
  });
}

async function readTable(file: AsyncBuffer, metadata: FileMetaData): Promise<Table> {
  const features = metadata.key_value_metadata?.find(({ key }) => key === "huggingface")?.value;
  const convert = createRowConverter(parquetSchema(metadata), features);
  const schema = metadata.schema.map(withoutLossyTypes);
  const rows: RecordRow[] = [];
  // One row group at a time, so that only one group is in memory both raw and converted.
  for (const group of metadata.row_groups) {
    checkRows(rows.length + Number(group.num_rows));
    const raw = await new Promise<unknown[][]>((onComplete, reject) => {
      const part = { ...metadata, schema, row_groups: [group], num_rows: group.num_rows };
      const options = { compressors: COMPRESSORS, parsers: PARSERS, utf8: false };
      parquetRead({ ...options, file, metadata: part, onComplete }).catch(reject);
    });
    for (const cells of raw) rows.push({ place: `row ${rows.length + 1}`, ...convert(cells) });
  }
  return { kind: "records", rows, notes: [] };
}
