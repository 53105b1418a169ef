// Where a quantised model's tensors lie. Each parameter has a file: its codes, and then its scales.
import { at, sum } from "../../../core/lists.ts";
import type { Quantization } from "../../quantization.ts";
import type { Parameter } from "../formats/architectures.ts";
import type { Shard } from "../formats/config-files.ts";
import { CODES_PER_WORD, GROUP_SIZE, MODEL_TYPES } from "./quantize-groups.ts";

/** Matrices are quantised. Norms and biases, which have no columns, are only cast. */
export function shardOf({ name, parts }: Parameter, quantization: Quantization): Shard {
  const { dtype, bytes } = MODEL_TYPES[quantization];
  const rows = sum(parts.map(({ shape }) => at(shape, 0)));
  const [, columns] = at(parts, 0).shape;
  if (columns === undefined) {
    const nbytes = rows * bytes;
    return { dataPath: name, nbytes, records: [{ name, shape: [rows], dtype, format: "raw", byteOffset: 0, nbytes }] };
  }
  const [words, groups] = [columns / CODES_PER_WORD, columns / GROUP_SIZE];
  const [codeBytes, scaleBytes] = [codeBytesOf([rows, columns]), rows * groups * bytes];
  const layer = name.replace(/\.weight$/, "");
  const records = [
    { name: `${layer}.q_weight`, shape: [rows, words], dtype: "uint32", byteOffset: 0, nbytes: codeBytes },
    { name: `${layer}.q_scale`, shape: [rows, groups], dtype, byteOffset: codeBytes, nbytes: scaleBytes },
  ];
  return { dataPath: name, nbytes: codeBytes + scaleBytes, records: records.map((one) => ({ ...one, format: "raw" })) };
}

export function codeBytesOf([rows = 0, columns = 0]: readonly number[]): number {
  return ((rows * columns) / CODES_PER_WORD) * Uint32Array.BYTES_PER_ELEMENT;
}
