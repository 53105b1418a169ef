// The float types of safetensors, and how each becomes float32.
import { times } from "../../../core/lists.ts";

export interface FloatType {
  bytes: number;
  /** WebLLM's name for the type, if WebLLM can load it unconverted. */
  format?: "raw" | "f32-to-bf16";
  widen: (data: ArrayBuffer) => Float32Array<ArrayBuffer>;
}

export const FLOAT_TYPES = new Map<string, FloatType>([
  ["F32", { bytes: 4, format: "raw", widen: (data) => new Float32Array(data) }],
  ["BF16", { bytes: 2, format: "f32-to-bf16", widen: widenBfloat16 }],
  ["F64", { bytes: 8, widen: (data) => new Float32Array(new Float64Array(data)) }],
  ["F16", smallFloat(5, 10, "ieee")],
  ["F8_E5M2", smallFloat(5, 2, "ieee")],
  ["F8_E4M3", smallFloat(4, 3, "finite")],
]);

/** A bfloat16 is the upper half of a float32. */
function widenBfloat16(data: ArrayBuffer): Float32Array<ArrayBuffer> {
  const halves = new Uint16Array(data);
  const wide = new Int32Array(halves.length);
  for (let index = 0; index < halves.length; index++) wide[index] = (halves[index] ?? 0) << 16;
  return new Float32Array(wide.buffer);
}

/** A `finite` type has no infinity: its top exponent holds ordinary numbers, apart from one NaN. */
function smallFloat(exponentBits: number, fractionBits: number, top: "ieee" | "finite"): FloatType {
  const [exponents, fractions] = [2 ** exponentBits, 2 ** fractionBits];
  const bias = exponents / 2 - 1;
  const bytes = (1 + exponentBits + fractionBits) / 8;

  function valueOf(code: number): number {
    const sign = code < exponents * fractions ? 1 : -1;
    const [exponent, fraction] = [Math.floor(code / fractions) % exponents, code % fractions];
    if (exponent === exponents - 1 && top === "ieee") return fraction === 0 ? sign * Infinity : NaN;
    if (exponent === exponents - 1 && fraction === fractions - 1) return NaN;
    return sign * (fraction / fractions + Math.min(exponent, 1)) * 2 ** (Math.max(exponent, 1) - bias);
  }

  let values: Float32Array | undefined;
  return {
    bytes,
    widen(data) {
      values ??= new Float32Array(times(2 * exponents * fractions, valueOf));
      const codes = bytes === 2 ? new Uint16Array(data) : new Uint8Array(data);
      const wide = new Float32Array(codes.length);
      for (let index = 0; index < codes.length; index++) wide[index] = values[codes[index] ?? 0] ?? NaN;
      return wide;
    },
  };
}
