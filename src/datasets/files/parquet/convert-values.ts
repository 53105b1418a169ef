// Converts hyparquet's JavaScript values to `Value`s.
import type { ParquetParsers, SchemaElement, SchemaTree } from "hyparquet";
import { isListLike, isMapLike } from "hyparquet/src/schema.js";
import { at } from "../../../core/lists.ts";
import { limitCounter } from "../../../io/limit-counter.ts";
import type { Value } from "../../shapes/cells/values.ts";
import { checkUnpackedSize } from "../limits.ts";
import { parseLiteral } from "../python-literal.ts";

type Convert = (raw: unknown) => Value;

const UTF8 = new TextDecoder();
const TICKS_PER_MILLISECOND = { MILLIS: 1, MICROS: 1e3, NANOS: 1e6 };

/** Leaves JSON columns as text, since `JSON.parse` would lose digits and key order. */
export const PARSERS: Partial<ParquetParsers> = { jsonFromBytes: (bytes) => UTF8.decode(bytes) };

/** Removes the type annotations that hyparquet converts lossily: DECIMAL (digits) and MAP (key order). */
export function withoutLossyTypes(element: SchemaElement): SchemaElement {
  const isLossy = element.converted_type === "DECIMAL" || element.converted_type === "MAP";
  return isLossy ? { ...element, converted_type: undefined, logical_type: undefined } : element;
}

/** `huggingFace` is the JSON in which the `datasets` library describes the columns. */
export function createRowConverter(
  schema: SchemaTree,
  huggingFace: string | undefined,
): (cells: unknown[]) => { value: Value } | { fault: string } {
  // A dictionary can repeat one long string in every row.
  const countText = limitCounter(checkUnpackedSize);
  let fault: string | undefined;

  function converterOf(node: SchemaTree, feature: unknown): Convert {
    const convert = node.children.length > 0 ? groupConverter(node, feature) : leafConverter(node.element, feature);
    const one: Convert = (raw) => {
      const value = raw === null || raw === undefined ? null : convert(raw);
      if (typeof value === "string") countText(value.length);
      return value;
    };
    return node.element.repetition_type === "REPEATED" ? (raw) => (raw as unknown[]).map(one) : one;
  }

  function groupConverter(node: SchemaTree, feature: unknown): Convert {
    if (node.element.logical_type?.type === "VARIANT") return plainValue;
    const inner = at(node.children, 0);
    if (isListLike(node)) {
      const [element] = inner.children;
      if (!element) return converterOf(inner, feature);
      const convert = converterOf(element, feature);
      return (raw) => (raw as unknown[]).map(convert);
    }
    if (isMapLike(node)) {
      const pairsOf = converterOf(inner, undefined);
      return (raw) => mapOf(pairsOf(fieldOf(raw, inner.element.name)) as Map<string, Value>[]);
    }
    const fields = fieldsOf(node, feature);
    return (raw) => new Map(fields.map(([name, convert]) => [name, convert(fieldOf(raw, name))]));
  }

  function fieldsOf({ children }: SchemaTree, feature: unknown): [string, Convert][] {
    const features = elementFeature(feature);
    return children.map((child) => [child.element.name, converterOf(child, fieldOf(features, child.element.name))]);
  }

  function mapOf(pairs: Map<string, Value>[]): Value {
    const map = new Map<string, Value>();
    for (const [key, value = null] of pairs.map((pair) => [...pair.values()])) {
      const name = typeof key === "string" ? key : JSON.stringify(key);
      if (map.has(name)) fault = `it has the key "${name}" twice`;
      map.set(name, value);
    }
    return map;
  }

  const columns = fieldsOf(schema, parseFeatures(huggingFace));
  return (cells) => {
    fault = undefined as string | undefined;
    const value = new Map(columns.map(([name, convert], index) => [name, convert(cells[index])]));
    return fault === undefined ? { value } : { fault };
  };
}

function fieldOf(object: unknown, name: string): unknown {
  return typeof object === "object" && object !== null ? (object as Record<string, unknown>)[name] : undefined;
}

function parseFeatures(json = "{}"): unknown {
  try {
    return fieldOf(fieldOf(JSON.parse(json), "info"), "features");
  } catch {
    return undefined;
  }
}

/** Unwraps nested list features, down to the element's feature. */
function elementFeature(feature: unknown): unknown {
  if (Array.isArray(feature)) return elementFeature(feature[0]);
  const inner = typeof fieldOf(feature, "_type") === "string" ? fieldOf(feature, "feature") : undefined;
  return inner === undefined ? feature : elementFeature(inner);
}

function leafConverter(element: SchemaElement, feature: unknown): Convert {
  const { type, converted_type: converted, logical_type: logical } = element;
  const label = elementFeature(feature);
  const names = fieldOf(label, "_type") === "ClassLabel" ? fieldOf(label, "names") : undefined;
  if (Array.isArray(names)) return (raw) => (Number(raw) === -1 ? null : plainValue(names[Number(raw)] ?? raw));
  if (converted === "DECIMAL") return (raw) => decimalText(raw as Uint8Array | bigint | number, element.scale ?? 0);
  if (converted === "JSON") return (raw) => parseLiteral(raw as string) ?? plainValue(JSON.parse(raw as string));
  if (type === "FLOAT") return (raw) => shortestText(raw as number, Math.fround);
  if (logical?.type === "FLOAT16") return (raw) => shortestText(raw as number, roundToHalf);
  if (logical?.type === "TIME") {
    return (raw) => dateText(new Date(Number(raw) / TICKS_PER_MILLISECOND[logical.unit])).slice(11) || "00:00:00";
  }
  return plainValue;
}

function plainValue(raw: unknown): Value {
  if (typeof raw === "string" || typeof raw === "boolean") return raw;
  if (typeof raw === "number" || typeof raw === "bigint") return Number.isNaN(raw) ? null : String(raw);
  if (raw instanceof Date) return Number.isNaN(raw.getTime()) ? null : dateText(raw);
  if (raw instanceof Uint8Array) return textOrNull(raw);
  if (Array.isArray(raw)) return raw.map(plainValue);
  if (typeof raw !== "object" || raw === null) return null;
  return new Map(Object.entries(raw).map(([key, field]) => [key, plainValue(field)]));
}

/** In UTC: "2024-02-29", or "2024-02-29 13:05:00". */
function dateText(date: Date): string {
  return date
    .toISOString()
    .replace(/(T00:00:00)?\.000Z$|Z$/, "")
    .replace("T", " ");
}

/** Bytes with no type annotation may be text from an older writer, or an image. Null if they are not text. */
function textOrNull(bytes: Uint8Array): string | null {
  const isText = (text: string): boolean => !/[^\P{Cc}\s]|\uFFFD/u.test(text);
  if (!isText(UTF8.decode(bytes.subarray(0, 64)).slice(0, -1))) return null;
  const text = UTF8.decode(bytes);
  return isText(text) ? text : null;
}

/** The shortest decimal that rounds to `value`: 0.1, not 0.10000000149011612. */
function shortestText(value: number, round: (value: number) => number): Value {
  for (let digits = 1; digits <= 9 && !Number.isInteger(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (round(short) === value) return String(short);
  }
  return plainValue(value);
}

function roundToHalf(value: number): number {
  const step = 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) - 10);
  return Math.round(value / step) * step;
}

/** Bytes are a big-endian integer in two's complement. */
function decimalText(raw: Uint8Array | bigint | number, scale: number): string {
  const unsigned = (bytes: Uint8Array): bigint => bytes.reduce((total, byte) => (total << 8n) + BigInt(byte), 0n);
  const units = raw instanceof Uint8Array ? BigInt.asIntN(8 * raw.length, unsigned(raw)) : BigInt(raw);
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  return (units < 0n ? "-" : "") + (scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}
