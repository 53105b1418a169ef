import { createScanner, type JSONScanner } from "jsonc-parser";
import { limitCounter } from "../../../io/limit-counter.ts";
import type { Value } from "../../shapes/cells/values.ts";
import { checkCells, checkDepth, checkRows } from "../limits.ts";

const WORDS = new Map<string, Value>([
  ["true", true],
  ["false", false],
  ["null", null],
  ["NaN", null],
  ["Infinity", "Infinity"],
]);
const NUMBER = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/i;

/** Lines count from 1. */
export interface LocatedValue {
  line: number;
  value: Value;
}

export interface ParseFailure {
  line: number;
  problem: string;
}

/**
 * Parses one file's JSON, whole or in parts. Keeps numbers as written and keys in order, and accepts comments, trailing
 * commas and NaN. The lossless-json package rejects those three, and reorders keys that look like numbers.
 */
export class JsonParser {
  /** From a map with a duplicate key, and each container around it, to that key. The second value is at "KEY (2)". */
  readonly repeatedKeys = new Map<Value, string>();
  readonly #countCells = limitCounter(checkCells);
  #text = "";
  #scanner: JSONScanner = createScanner("");
  /** The current token's first character. Empty at the end of the text. */
  #mark = "";

  /** Parses consecutive top-level values, with or without commas between them. */
  parse(text: string): LocatedValue[] | ParseFailure {
    this.#text = text;
    this.#scanner = createScanner(text, true);
    const values: LocatedValue[] = [];
    this.#advance();
    while (this.#mark !== "") {
      const line = this.#line();
      const value = this.#value(1);
      if (value === undefined) return { line: this.#line(), problem: this.#problem() };
      checkRows(values.push({ line, value }));
      this.#take(",");
    }
    return values;
  }

  /** Returns undefined on a syntax error, and leaves the scanner at the bad token. */
  #value(depth: number): Value | undefined {
    this.#countCells(1);
    if (this.#take("{")) return this.#map(depth);
    if (this.#take("[")) return this.#list(depth);
    if (this.#mark === '"') return this.#string();
    const token = this.#token();
    if (token === "-" && this.#text.startsWith("-Infinity", this.#scanner.getTokenOffset())) {
      this.#advance();
      this.#advance();
      return "-Infinity";
    }
    const value = NUMBER.test(token) ? token : WORDS.get(token);
    // The scanner reads 007 as three numbers.
    if (value === undefined || /\d/.test(this.#text.charAt(this.#scanner.getPosition()))) return undefined;
    this.#advance();
    return value;
  }

  #list(depth: number): Value[] | undefined {
    checkDepth(depth);
    const list: Value[] = [];
    while (!this.#take("]")) {
      const value = this.#value(depth + 1);
      if (value === undefined || !this.#endsEntry("]")) return undefined;
      checkRows(list.push(value));
      this.#propagateRepeatedKey(value, list);
    }
    return list;
  }

  #map(depth: number): Map<string, Value> | undefined {
    checkDepth(depth);
    const map = new Map<string, Value>();
    let repeats = 1;
    while (!this.#take("}")) {
      const key = this.#mark === '"' ? this.#string() : undefined;
      if (key === undefined || !this.#take(":")) return undefined;
      const value = this.#value(depth + 1);
      if (value === undefined || !this.#endsEntry("}")) return undefined;
      let uniqueKey = key;
      while (map.has(uniqueKey)) uniqueKey = `${key} (${++repeats})`;
      if (uniqueKey !== key) this.repeatedKeys.set(map, key);
      checkRows(map.set(uniqueKey, value).size);
      this.#propagateRepeatedKey(value, map);
    }
    return map;
  }

  #string(): string | undefined {
    const token = this.#token();
    let value = this.#scanner.getTokenValue();
    if (token.length !== value.length + 2 || token.includes("\\")) {
      // The scanner ignores invalid escapes, and builds strings by concatenation, which uses too much memory.
      try {
        value = JSON.parse(token.replaceAll("\t", "\\t")) as string;
      } catch {
        return undefined;
      }
    }
    this.#advance();
    return value;
  }

  #propagateRepeatedKey(value: Value, container: Value): void {
    const key = typeof value === "object" ? this.repeatedKeys.get(value) : undefined;
    if (key !== undefined) this.repeatedKeys.set(container, key);
  }

  #endsEntry(closing: string): boolean {
    return this.#take(",") || this.#mark === closing;
  }

  #take(mark: string): boolean {
    const found = this.#mark === mark;
    if (found) this.#advance();
    return found;
  }

  #advance(): void {
    this.#scanner.scan();
    this.#mark = this.#text.charAt(this.#scanner.getTokenOffset());
  }

  #token(): string {
    return this.#text.slice(this.#scanner.getTokenOffset(), this.#scanner.getPosition());
  }

  #line(): number {
    return this.#scanner.getTokenStartLine() + 1;
  }

  #problem(): string {
    const token = this.#token();
    if (token === "") return "it ends too soon";
    if (this.#mark === '"' && !/."$/s.test(token.slice(-2))) return "a string is not closed";
    const escape = token.match(/\\(u[\da-fA-F]{4}|.)/g)?.find((found) => /^\\[^"\\/bfnrt]$/.test(found));
    if (this.#mark === '"' && escape) return `the backslash in ${escape} must be doubled`;
    return `${token.length > 20 ? `${token.slice(0, 20)}…` : token} is not expected there`;
  }
}
