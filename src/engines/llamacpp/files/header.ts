// Reads the start of a GGUF model's files, and refuses what is no language model or is incomplete.
import { gguf, type GGUFParseOutput } from "@huggingface/gguf";
import { InputError, messageOf } from "../../../core/errors.ts";
import { megabytes } from "../../../core/format-text.ts";
import { at, sum } from "../../../core/lists.ts";
import { lfsPointerError } from "../../files/errors.ts";
import type { GgufFile, GgufHeader } from "../../files/gguf-records.ts";
import { STORE_ORIGIN } from "../../files/records.ts";

/** Streams a file from an offset. */
export type ReadFile = (file: GgufFile, from: number) => AsyncIterable<Uint8Array>;

/** llama.cpp's types of token. */
const TOKEN = { unknown: 2, control: 3, userDefined: 4 };
/** Some control tokens, such as Qwen's `<think>`, are declared only as user-defined. So are Gemma's HTML tags. */
const BRACKETED = /^[<[].+[>\]]$/;
const INCOMPLETE = "Its download or copy did not finish: get it again.";

export async function readHeader(files: readonly GgufFile[], read: ReadFile): Promise<GgufHeader> {
  const parsed: GGUFParseOutput[] = [];
  for (const file of files) parsed.push(await parseStart(file.name, read(file, 0)));
  const sizes = parsed.map(leastSize);
  for (const [index, { name, size }] of files.entries()) checkComplete(name, size, at(sizes, index));

  const metadata: Record<string, unknown> = { ...at(parsed, 0).metadata };
  const architecture = String(metadata["general.architecture"]);
  const own = (key: string): unknown => metadata[`${architecture}.${key}`];
  const notAModel = describeOtherKind(metadata, own);
  if (notAModel) throw new InputError(`It is ${notAModel}, and Winnow needs a model that writes text.`);
  if (Number(metadata["split.count"] ?? 1) > files.length) {
    throw new InputError(
      'It is one part of a split file. Give the parts their names back, as in "name-00001-of-00003.gguf".',
    );
  }

  const tokens = metadata["tokenizer.ggml.tokens"] as string[];
  const types = (metadata["tokenizer.ggml.token_type"] ?? []) as number[];
  const template = metadata["tokenizer.chat_template"];
  const isControl = (text: string, id: number): boolean =>
    types[id] === TOKEN.userDefined
      ? BRACKETED.test(text) && String(template).includes(text)
      : types[id] === TOKEN.control || types[id] === TOKEN.unknown;
  // A setting that differs from layer to layer is a list.
  const largest = (key: string): number => Math.max(0, ...[own(key) ?? []].flat().map(Number));
  const headSize = largest("attention.key_length") || largest("embedding_length") / largest("attention.head_count");
  const heads = largest("attention.head_count_kv") || largest("attention.head_count");
  const hasLongFactors = parsed.some(({ tensorInfos }) =>
    tensorInfos.some(({ name }) => name.includes("rope_factors_long")),
  );
  return {
    architecture,
    bytes: sum(sizes),
    maxContext: largest("context_length"),
    ...(hasLongFactors && { shortContext: largest("rope.scaling.original_context_length") }),
    addsEos: metadata["tokenizer.ggml.add_eos_token"] === true,
    cachedValues: 2 * largest("block_count") * heads * headSize || 0,
    chatTemplate: typeof template === "string" ? template : null,
    bos: tokens[Number(metadata["tokenizer.ggml.bos_token_id"])] ?? "",
    eos: tokens[Number(metadata["tokenizer.ggml.eos_token_id"])] ?? "",
    controlTokens: tokens.filter(isControl).filter(({ length }) => length > 1),
  };
}

/** `size` is null if it is not known yet. */
export function checkComplete(name: string, size: number | null, leastSize: number): void {
  if (size === null || size >= leastSize) return;
  const sizes = `${megabytes(size)} MB, and its header describes at least ${megabytes(leastSize)} MB`;
  throw new InputError(`${name} is cut off: it has ${sizes}. ${INCOMPLETE}`);
}

/** Reads no more of `content` than its header needs. `name` is for messages. */
async function parseStart(name: string, content: AsyncIterable<Uint8Array>): Promise<GGUFParseOutput> {
  const stream = content[Symbol.asyncIterator]();
  let received = new Blob();
  let readError: unknown;
  // The library asks for consecutive ranges. One stream answers them all, so the host need not support ranges.
  async function fetchRange(_: unknown, init?: RequestInit): Promise<Response> {
    const [start = 0, last = 0] = new Headers(init?.headers).get("Range")?.match(/\d+/g)?.map(Number) ?? [];
    while (received.size <= last) {
      const next = await stream.next().catch((error: unknown) => Promise.reject((readError = error) as Error));
      if (next.done) break;
      received = new Blob([received, next.value as BlobPart]);
    }
    return new Response(received.slice(start, last + 1));
  }

  try {
    const parsed = await gguf(STORE_ORIGIN, { fetch: fetchRange });
    // The library reads zeros past the end of the file.
    if (parsed.tensorInfoByteRange[1] <= received.size) return parsed;
  } catch (error) {
    if (error === readError) throw error;
    const start = await received.slice(0, 100).text();
    if (start.startsWith("version https://git-lfs")) throw lfsPointerError(name);
    if (!start.startsWith("GGUF")) {
      const cause =
        received.size === 0
          ? "It is empty."
          : /^\s*</.test(start)
            ? "It is a web page."
            : 'It does not start with "GGUF".';
      throw new InputError(`${name} is not a GGUF file. ${cause}`);
    }
    throw new InputError(`${name} is damaged or cut off (${messageOf(error)}). Get it again.`);
  } finally {
    await stream.return?.();
  }
  throw new InputError(`${name} is cut off within its header. ${INCOMPLETE}`);
}

/** Allows a bit for each number of the last tensor. llama.cpp finds a file that is cut off within that tensor. */
function leastSize({ tensorInfos, tensorDataOffset }: GGUFParseOutput): number {
  const ends = tensorInfos.map(
    ({ offset, shape }) => offset + shape.reduce((product, length) => product * length, 1n) / 8n,
  );
  return Number(tensorDataOffset + ends.reduce((largest, end) => (end > largest ? end : largest), 0n));
}

function describeOtherKind(metadata: Record<string, unknown>, own: (key: string) => unknown): string | null {
  if (metadata["general.type"] === "adapter") return "a LoRA adapter, which has to be merged into its model first";
  if (metadata["general.architecture"] === "clip") return "only a model's image or audio encoder (mmproj)";
  if (Number(own("pooling_type")) > 0 || own("attention.causal") === false) return "an embedding model";
  return Array.isArray(metadata["tokenizer.ggml.tokens"]) ? null : "a file with no tokenizer";
}
