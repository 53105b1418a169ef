// Reads one safetensors file from start to end, a piece at a time, and quantises its tensors as they pass.
import { createSHA256 } from "hash-wasm";
import { InputError } from "../../../core/errors.ts";
import { ByteReader } from "../../../io/byte-reader.ts";
import type { FileReader } from "../../files/model-folder.ts";
import type { FileDigest, ReadPosition } from "../../files/model-store.ts";
import type { Tensor } from "../formats/safetensors.ts";
import { castAll, type ModelType, quantizeGroups } from "./quantize-groups.ts";

/** A whole number of groups, in any float type. */
const PIECE_BYTES = 2 ** 21;

export interface FileJob extends FileDigest {
  file: string;
  /** The tensors of this file to quantise. */
  tensors: readonly Tensor[];
  type: ModelType;
  read: FileReader;
  /** Where an earlier attempt left off. */
  from?: ReadPosition;
  signal?: AbortSignal;
  /** Called with the offset that has been reached. */
  onProgress: (offset: number) => void;
}

/** Yields each tensor's codes and then its scales, and the position to resume from. Verifies the file's hash last. */
export async function* quantizeFile(
  job: FileJob,
): AsyncGenerator<{ tensor: Tensor; data: Blob; position: ReadPosition }> {
  const { file, type, from } = job;
  const hash = await createSHA256();
  if (from) hash.load(Uint8Array.from(from.hashState));
  let offset = from?.offset ?? 0;
  const reader = new ByteReader(job.read(file, offset), file);

  async function readUpTo(end: number, use?: (piece: ArrayBuffer) => void): Promise<void> {
    while (offset < end) {
      job.signal?.throwIfAborted();
      const piece = await reader.read(Math.min(PIECE_BYTES, end - offset));
      hash.update(new Uint8Array(piece));
      use?.(piece);
      job.onProgress((offset += piece.byteLength));
    }
  }

  try {
    const unread = job.tensors.filter(({ byteOffset }) => byteOffset >= offset);
    for (const tensor of unread.sort((a, b) => a.byteOffset - b.byteOffset)) {
      const [codes, floats]: [BlobPart[], BlobPart[]] = [[], []];
      await readUpTo(tensor.byteOffset);
      await readUpTo(tensor.byteOffset + tensor.nbytes, (piece) => {
        const weights = tensor.type.widen(piece);
        if (tensor.shape.length === 1) return void floats.push(castAll(weights, type, tensor.name));
        const groups = quantizeGroups(weights, type, tensor.name);
        codes.push(groups.codes);
        floats.push(groups.scales);
      });
      yield { tensor, data: new Blob([...codes, ...floats]), position: { offset, hashState: [...hash.save()] } };
    }
    await readUpTo(job.size);
  } finally {
    await reader.close();
  }
  if (hash.digest() !== job.sha256) {
    throw new InputError(`The checksum of ${file} is wrong: it changed, or was damaged on its way. Try again.`);
  }
}
