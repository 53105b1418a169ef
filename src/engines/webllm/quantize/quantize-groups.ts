// MLC's 4-bit format. Each group of 32 weights has a scale, and each weight a code that stands for (code - 7) x scale.
import { f16round, Float16Array } from "@petamoriken/float16";
import { InputError } from "../../../core/errors.ts";
import type { Quantization } from "../../quantization.ts";

export const GROUP_SIZE = 32;
export const CODES_PER_WORD = 8;
const ZERO_CODE = 7;
/** A double this large has no fraction, so adding and subtracting it rounds to a whole number, with halves to even. */
const ROUNDER = 1.5 * 2 ** 52;

/**
 * Bounds a code's rounding error. The three values rounded are a weight and a quotient, each under 8 scales, and a sum
 * under 16.
 */
const ROUNDED_SIZES = 8 + 8 + 16;
const SCRATCH = new DataView(new ArrayBuffer(4));

/** The type that a quantised model computes in, and in which it keeps its scales, norms and biases. */
export interface ModelType {
  dtype: "float32" | "float16";
  bytes: number;
  round: (value: number) => number;
  /** The largest rounding error: relative to the value, and absolute near zero. */
  error: { relative: number; absolute: number };
  encode: (values: Float32Array<ArrayBuffer>) => ArrayBuffer;
}

export const MODEL_TYPES: Record<Quantization, ModelType> = {
  q4f32_1: {
    dtype: "float32",
    bytes: 4,
    round: Math.fround,
    error: { relative: 2 ** -24, absolute: 2 ** -150 },
    encode: (values) => values.buffer,
  },
  q4f16_1: {
    dtype: "float16",
    bytes: 2,
    round: f16round,
    error: { relative: 2 ** -11, absolute: 2 ** -25 },
    encode: (values) => new Float16Array(values).buffer,
  },
};

/** Every step is rounded to the model's type, as in MLC. `name` is the tensor's, for errors. */
export function quantizeGroups(
  weights: Float32Array,
  type: ModelType,
  name: string,
): { codes: Uint32Array<ArrayBuffer>; scales: ArrayBuffer } {
  const codes = new Uint32Array(weights.length / CODES_PER_WORD);
  const scales = new Float32Array(weights.length / GROUP_SIZE);
  const bits = new Int32Array(weights.buffer, weights.byteOffset, weights.length);
  for (let start = 0; start < weights.length; start += GROUP_SIZE) {
    const scale = type.round(cast(largestMagnitude(bits, start), type, name) / ZERO_CODE);
    scales[start / GROUP_SIZE] = scale;
    // Rounding every step is slow, and can change only a code that is this near to a half. The second term also
    // covers a scale so small that its own rounding takes a code out of range.
    const margin = ROUNDED_SIZES * type.error.relative + (8 * type.error.absolute) / scale;
    const inverse = 1 / scale;
    for (let first = start; first < start + GROUP_SIZE; first += CODES_PER_WORD) {
      let word = 0;
      for (let position = 0; position < CODES_PER_WORD; position++) {
        const weight = weights[first + position] ?? 0;
        const shifted = weight * inverse + (ZERO_CODE + 0.5);
        const code = shifted | 0;
        const isClear = Math.abs(shifted - code - 0.5) < 0.5 - margin;
        word |= (isClear ? code : exactCode(weight, scale, type)) << (4 * position);
      }
      codes[first / CODES_PER_WORD] = word;
    }
  }
  return { codes, scales: type.encode(scales) };
}

/** Without the sign bit, floats' bit patterns sort by magnitude, with NaN last. */
function largestMagnitude(bits: Int32Array, start: number): number {
  let largest = 0;
  for (let index = start; index < start + GROUP_SIZE; index++)
    largest = Math.max(largest, (bits[index] ?? 0) & 0x7fffffff);
  SCRATCH.setInt32(0, largest);
  return SCRATCH.getFloat32(0);
}

function exactCode(weight: number, scale: number, { round }: ModelType): number {
  // In a group of zeros, every quotient must be 0 and not NaN.
  const quotient = round(round(weight) / (scale || Infinity));
  const code = round(quotient + ZERO_CODE) + ROUNDER - ROUNDER;
  return Math.min(Math.max(code, 0), 2 * ZERO_CODE);
}

export function castAll(values: Float32Array, type: ModelType, name: string): ArrayBuffer {
  return type.encode(values.map((value) => cast(value, type, name)));
}

function cast(value: number, { round, dtype }: ModelType, name: string): number {
  const rounded = round(value);
  if (Number.isFinite(rounded)) return rounded;
  throw new InputError(
    Number.isFinite(value)
      ? `${name} has a weight of magnitude ${Math.abs(value)}, which is too large for ${dtype}. Quantise it to q4f32_1.`
      : `${name} has a weight that is ${Number.isNaN(value) ? "NaN" : "infinite"}. The checkpoint is damaged, or its training diverged.`,
  );
}
