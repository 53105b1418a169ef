// Reads files through `openFile`, into plain values that are easy to compare.
import { readFileSync } from "node:fs";
import { at } from "../../../src/core/lists.ts";
import { openFile } from "../../../src/datasets/files/open-file.ts";
import type { GridRow, NamedBytes, Table, TextSettings } from "../../../src/datasets/files/table.ts";
import type { Value } from "../../../src/datasets/shapes/cells/values.ts";

/** Written by `tools/reference/question_files.py`. */
export function fixture(name: string): NamedBytes {
  return { name, bytes: readFileSync(new URL(`../../fixtures/files/${name}`, import.meta.url)) };
}

export function file(content: string | Uint8Array, name = "questions"): NamedBytes {
  return { name, bytes: typeof content === "string" ? new TextEncoder().encode(content) : content };
}

/** The first table, unless a sheet is named. */
export async function tableIn(
  source: NamedBytes,
  { sheet, ...settings }: TextSettings & { sheet?: string | null } = {},
): Promise<Table> {
  const sheets = await openFile(source, settings);
  const wanted = sheets.filter(({ name }) => sheet === undefined || name === sheet);
  return at(wanted, 0).read();
}

export async function sheetNames(source: NamedBytes): Promise<(string | null)[]> {
  return (await openFile(source, {})).map(({ name }) => name);
}

export async function gridIn(...given: Parameters<typeof tableIn>): Promise<GridRow[]> {
  const table = await tableIn(...given);
  if (table.kind !== "grid") throw new Error("Expected a grid.");
  return table.rows;
}

/** A faulty row is its fault. */
export async function cellsIn(...given: Parameters<typeof tableIn>): Promise<(string[] | string)[]> {
  return (await gridIn(...given)).map(({ cells, fault }) => fault ?? cells);
}

/** A faulty record is its place and its fault. */
export async function valuesIn(...given: Parameters<typeof tableIn>): Promise<Value[]> {
  const table = await tableIn(...given);
  if (table.kind !== "records") throw new Error("Expected records.");
  return table.rows.map((row) => ("value" in row ? row.value : `${row.place}: ${row.fault}`));
}

export async function recordsIn(...given: Parameters<typeof tableIn>): Promise<unknown[]> {
  return (await valuesIn(...given)).map(plain);
}

/** Maps become objects. */
export function plain(value: Value | undefined): unknown {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, field]) => [key, plain(field)]));
  return Array.isArray(value) ? value.map(plain) : value;
}

/** The keys of the map in one of a record's fields, in order. */
export function keysAt(record: Value | undefined, field: string): string[] {
  const map = record instanceof Map ? record.get(field) : undefined;
  return map instanceof Map ? [...map.keys()] : [];
}

/** The message of the `InputError` that reading ends in. */
export async function refusalOf(...given: Parameters<typeof tableIn>): Promise<string> {
  try {
    await tableIn(...given);
  } catch (error) {
    if (error instanceof Error && error.name === "InputError") return error.message;
    throw error;
  }
  throw new Error("Expected a refusal.");
}
