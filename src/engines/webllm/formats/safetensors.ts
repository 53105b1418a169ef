// Finds a model's tensors in safetensors files, from their headers alone.
import { z } from "zod";
import { InputError } from "../../../core/errors.ts";
import { ByteReader } from "../../../io/byte-reader.ts";
import { lfsPointerError } from "../../files/errors.ts";
import type { FileReader } from "../../files/model-folder.ts";
import type { FileDigest } from "../../files/model-store.ts";
import { parseJson } from "../../files/parse-json.ts";
import { EMBEDDINGS, HEAD, type HubConfig, parametersOf } from "./architectures.ts";
import { FLOAT_TYPES, type FloatType } from "./float-types.ts";

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const entry = z.object({
  dtype: z.string(),
  shape: z.array(z.int().min(0)),
  data_offsets: z.tuple([z.int().min(0), z.int().min(0)]),
});
const header = z
  .record(z.string(), z.unknown())
  .transform((listed) => Object.fromEntries(Object.entries(listed).filter(([name]) => name !== "__metadata__")))
  .pipe(z.record(z.string(), entry));

export interface Tensor {
  name: string;
  shape: number[];
  type: FloatType;
  file: string;
  byteOffset: number;
  nbytes: number;
}

export interface Checkpoint {
  /** The tensors that the config calls for, by name. */
  tensors: Map<string, Tensor>;
  /** A tied head that was also saved separately. Code that reads the data must verify it with `checkTiedHead`. */
  tiedHead?: Tensor;
}

/** Throws unless the files hold exactly the model that `config` describes. */
export async function readCheckpoint(
  config: HubConfig,
  files: Record<string, Pick<FileDigest, "size">>,
  read: FileReader,
): Promise<Checkpoint> {
  const found = new Map<string, Tensor>();
  for (const [file, { size }] of Object.entries(files)) {
    const reader = new ByteReader(read(file, 0), file);
    for (const tensor of await tensorsIn(file, size, reader).finally(() => reader.close())) {
      if (found.has(tensor.name)) throw new InputError(`${tensor.name} is in two of its files.`);
      found.set(tensor.name, tensor);
    }
  }
  const head = config.tie_word_embeddings ? found.get(HEAD) : undefined;
  const tensors = new Map<string, Tensor>();
  for (const { name, shape } of parametersOf(config).flatMap(({ parts }) => parts)) {
    // Tied weights are saved once, under either name.
    const tensor = found.get(name) ?? (name === EMBEDDINGS ? head : undefined);
    if (!tensor) throw new InputError(`Its weights lack ${name}, which its config.json calls for.`);
    const [has, wanted] = [tensor.shape.join(" x "), shape.join(" x ")];
    if (has !== wanted) throw new InputError(`${name} is ${has}, where its config.json calls for ${wanted}.`);
    tensors.set(name, { ...tensor, name });
  }
  const unused = [...found.keys()].find((name) => !tensors.has(name) && name !== HEAD && !name.endsWith(".inv_freq"));
  if (unused) throw new InputError(`Its weights have ${unused}, which its config.json does not call for.`);
  return { tensors, tiedHead: found.has(EMBEDDINGS) ? head : undefined };
}

/** Throws if the two differ, since transformers would use the saved head and a library would use the embeddings. */
export async function checkTiedHead(
  { tensors, tiedHead }: Checkpoint,
  hashOf: (tensor: Tensor) => Promise<string>,
): Promise<void> {
  const embeddings = tensors.get(EMBEDDINGS);
  if (tiedHead && embeddings && (await hashOf(tiedHead)) !== (await hashOf(embeddings))) {
    throw new InputError(`Its config.json has tie_word_embeddings, but ${HEAD} differs from ${EMBEDDINGS}.`);
  }
}

/** The file's tensors, ordered by offset. */
async function tensorsIn(file: string, size: number, reader: ByteReader): Promise<Tensor[]> {
  const prefix = await reader.read(Math.min(LENGTH_BYTES, size));
  if (new TextDecoder().decode(prefix) === "version ") throw lfsPointerError(file);
  const length = size < LENGTH_BYTES ? Infinity : Number(new DataView(prefix).getBigUint64(0, true));
  const start = LENGTH_BYTES + length;
  if (start > size || length > MAX_HEADER_BYTES)
    throw new InputError(`${file} is not a safetensors file, or is cut short.`);

  const listed = parseJson(`The header of ${file}`, new TextDecoder().decode(await reader.read(length)), header);
  const inOrder = Object.entries(listed).sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0]);
  let end = start;
  return inOrder.map(([saved, { dtype, shape, data_offsets: offsets }]) => {
    const type = FLOAT_TYPES.get(dtype);
    if (!type) {
      throw new InputError(
        `${saved} is ${dtype}. Save the model unquantised, in ${[...FLOAT_TYPES.keys()].join(", ")}.`,
      );
    }
    const [from, to] = [start + offsets[0], start + offsets[1]];
    if (from < end || to > size || to - from !== shape.reduce((count, length) => count * length, type.bytes)) {
      throw new InputError(`${file} is damaged or cut short, at ${saved}.`);
    }
    end = to;
    // A model that was saved without its head has no prefix.
    const name = saved.replace(/^(?=embed_tokens\.|layers\.|norm\.)/, "model.");
    return { name, shape, type, file, byteOffset: from, nbytes: to - from };
  });
}
