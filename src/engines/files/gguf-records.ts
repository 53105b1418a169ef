// What this browser knows of each GGUF model that it has opened. The llama.cpp engine stores their files.
import {
  type DamagedRecord,
  deleteRecord,
  listDamagedRecords,
  listRecords,
  type RecordKind,
  saveRecord,
} from "./records.ts";

export const GGUF_CACHE = "winnow/gguf";
const GGUFS: RecordKind<GgufRecord> = {
  cache: GGUF_CACHE,
  path: "gguf/models",
  textsOf: ({ name, header, files }) => [name, ...header.controlTokens, ...files.map(({ key }) => key)],
};

/** Stored as JSON, so the keys of these three types must not change. */
export interface GgufRecord {
  name: string;
  /** The SHA-256 of its file, or of its files' hashes if it is split. Null until they are known. */
  pin: string | null;
  files: GgufFile[];
  header: GgufHeader;
}

export interface GgufFile {
  name: string;
  /** Null for a file that was chosen in the page. */
  address: string | null;
  /** What its chunks are stored under. It changes whenever the file does. */
  key: string;
  /** Each is null until the file has been read, unless its host says. */
  sha256: string | null;
  size: number | null;
}

/** What Winnow needs from the start of a GGUF file. */
export interface GgufHeader {
  architecture: string;
  /** The size of all the model's files. It may be a little too low. */
  bytes: number;
  maxContext: number;
  /** With a longer context, llama.cpp uses other position factors for every prompt. Absent if there is one set. */
  shortContext?: number;
  /** Whether the file asks for an end-of-sequence token after every prompt. */
  addsEos: boolean;
  /** How many numbers the KV cache holds for each token. */
  cachedValues: number;
  chatTemplate: string | null;
  /** The texts of the tokens that begin and end a sequence, and of every token that only a template may write. */
  bos: string;
  eos: string;
  controlTokens: string[];
}

export const listGgufRecords = (): Promise<GgufRecord[]> => listRecords(GGUFS);
export const listDamagedGgufs = (): Promise<DamagedRecord[]> => listDamagedRecords(GGUFS);
export const saveGgufRecord = (record: GgufRecord): Promise<void> => saveRecord(GGUFS, record);
export const deleteGgufRecord = (name: string): Promise<void> => deleteRecord(GGUFS, name);
